"""Hits, damage, effects, fire, blasts, death and loot."""
