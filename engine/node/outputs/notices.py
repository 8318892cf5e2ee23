"""The notices of the node campaign."""

from engine.core.facts import NoticeFacts
from engine.core.ids import ArmyName


class TakenNotice(NoticeFacts, frozen=True, tag="taken"):
    """An enemy has walked into nodes that their owner had left empty (N10)."""

    taker: ArmyName
    places: list[str]
