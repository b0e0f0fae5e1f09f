"""Walking a route that was found: the keys to hold, the doors on the way, the head, and mounts."""
