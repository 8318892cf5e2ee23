"""Kinds of name that are easily mixed up."""

from typing import Annotated, NewType

PersonId = NewType("PersonId", str)
"""How campaigns know a person, for good. It is their first identity, and no public view may show it (C3)."""

ArmyName = NewType("ArmyName", str)
"""An army's name as its campaign spells it. Not a name as typed, a force's, a fleet's, or the army's player."""

# Any text fits these two. They only mark the fields that a rename must follow (C51), as ArmyName does.
MaybeArmy = Annotated[str, ArmyName]
ForceName = Annotated[str, "force"]
