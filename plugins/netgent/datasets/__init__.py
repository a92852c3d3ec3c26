"""Splits, the leakage audit, exports and a baseline model."""
