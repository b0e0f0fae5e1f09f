"""One scenario: its keys, its events, its checks, and a run of it."""
