"""Features that only some mobs use. Each folder is a plugin, which `app/plugins.py` loads if it is there."""
