"""Kinds of name that are easily mixed up."""

from typing import NewType

PersonId = NewType("PersonId", str)
"""How campaigns know a person, for good. It is their first identity, and no public view may show it (C3)."""
