"""A scene's `[[spawn]]` and `[[spawner]]` entries: their keys, and carrying them out."""
