"""Changing a TOML file that a person wrote, and keeping their comments, order and line endings."""
