"""Drawing entities, what they hold, and particles."""
