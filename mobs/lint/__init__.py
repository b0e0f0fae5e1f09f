"""Finds what a mob's file asks for that would quietly never happen."""
