"""The keys of a mob's TOML, and finding and reading its files."""
