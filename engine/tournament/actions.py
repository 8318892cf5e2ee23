"""The actions of a tournament."""

from engine.core.actions import Action


class Pair(Action, frozen=True, tag="Pair"):
    army: str
    opponent: str
