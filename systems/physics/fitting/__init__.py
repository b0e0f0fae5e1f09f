"""Fitting bodies among blocks as they appear, grow and change posture."""
