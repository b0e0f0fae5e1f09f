"""The Architect: a hunter that mines, builds, observes and learns what players do."""
