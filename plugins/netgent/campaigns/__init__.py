"""Cells, quotas and batches."""
