"""What blocks do: edits, updates, fluids, falling, and the reactions that their TOML names."""
