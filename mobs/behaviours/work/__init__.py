"""Using blocks, items and points of interest."""
