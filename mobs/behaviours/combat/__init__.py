"""Choosing targets, and attacking them."""
