"""Revisions in SQL."""
