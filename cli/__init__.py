"""The `mobkit` command. The engine is imported only once a command runs, so that `--help` is instant."""
