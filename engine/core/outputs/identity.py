"""What is said of an army's name, faction, colours and background (C51 to C53)."""

from engine.core.facts import Milestone, Reason, Reply, Untold
from engine.core.ids import ArmyName


class ArmyRenamed(Milestone, frozen=True, tag="army_renamed"):
    army: ArmyName
    old: str
    new: str


class ForceRenamed(Milestone, frozen=True, tag="force_renamed"):
    army: ArmyName
    old: str
    new: str


class FactionChosen(Milestone, frozen=True, tag="faction_chosen"):
    army: ArmyName
    faction: str


class ColourChosen(Milestone, frozen=True, tag="colour_chosen"):
    army: ArmyName
    colour: str


class ColourExchanged(Milestone, frozen=True, tag="colour_exchanged"):
    army: ArmyName
    colour: str
    other: ArmyName


class ArmyDescribed(Untold, frozen=True, tag="army_described"):
    army: ArmyName


class NearestColour(Reply, frozen=True, tag="nearest_colour"):
    typed: str
    colour: str


class UnknownColour(Reason, frozen=True, tag="unknown_colour"):
    wanted: str
    free: list[str]


class ColourTaken(Reason, frozen=True, tag="colour_taken"):
    colour: str
    army: ArmyName
    free: list[str]


class SameName(Reason, frozen=True, tag="same_name"):
    name: str


class FactionIsFixed(Reason, frozen=True, tag="faction_is_fixed"):
    faction: str
