"""The keys, the mouse and the camera."""
