"""Quirks of Minecraft Beta 1.7.3."""
