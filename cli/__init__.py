"""The `mobkit` command."""
