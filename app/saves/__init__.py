"""A world beyond the present tick: saves, history, recordings, and reloading its definitions."""
