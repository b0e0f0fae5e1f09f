"""The version of mobkit. Raise it whenever runs come out differently, since recordings go by it."""

VERSION = "0.4.0"
