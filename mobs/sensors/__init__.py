"""The general sensors. `data/sensors.toml` makes the named ones out of these."""
