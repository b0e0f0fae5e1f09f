"""Picking items up, carrying them and handing them over."""
