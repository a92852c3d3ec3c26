"""Packets to tables."""
