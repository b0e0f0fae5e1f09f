"""Reading TOML, checking it against a schema, and wording its errors."""
