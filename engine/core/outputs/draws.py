"""What the dice of every rule set decide."""

from engine.core.facts import Draw


class ResultDraw(Draw, frozen=True, tag="result"):
    battle: int


class MissionDraw(Draw, frozen=True, tag="mission"):
    place: str
