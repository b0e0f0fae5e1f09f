"""Hearing vibrations, and growing angry with those who make them."""
