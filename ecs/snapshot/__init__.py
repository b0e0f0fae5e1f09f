"""Copies of a world, in memory and in files."""
