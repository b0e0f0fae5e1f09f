"""A simulation inside the user's own game, which has the clock, the blocks and the player."""
