"""The general behaviours. What TOML calls `look_at` is the class `LookAt`.

They use nothing but the public API, so any of them can be copied into a plugin and changed there.
"""
