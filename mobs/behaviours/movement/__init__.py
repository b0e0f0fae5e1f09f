"""Walking, following, fleeing, jumping, flying and swimming."""
