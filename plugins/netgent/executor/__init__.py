"""The state loop."""
