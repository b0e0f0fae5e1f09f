"""Running on several threads, and keeping a tick whole."""
