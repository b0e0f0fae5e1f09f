"""For those who write files: `check`, `list`, `new` and `schema`."""
