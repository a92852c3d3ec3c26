"""Concrete states, programs and pages, as pure data."""
