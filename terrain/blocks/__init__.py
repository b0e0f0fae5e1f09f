"""Kinds of block, their states and their shapes."""
