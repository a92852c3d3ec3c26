"""Seeing and acting on pages through Playwright."""
