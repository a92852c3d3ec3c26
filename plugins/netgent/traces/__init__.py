"""Manifests, validity and the store."""
