"""The window, the GPU and the GUI library."""
