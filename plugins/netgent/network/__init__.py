"""Namespaces, conditions and capture."""
