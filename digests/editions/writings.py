"""Sharing out the room that an edition has for stories, write-ups, speeches and announcements."""

from collections import defaultdict

from msgspec.structs import replace

from digests.editions.contributions import Contribution, illustrated
from engine.core.events import Event

_WRITE_UP = "write-up"
_CUT = " […]"
_LINE_COST = 20  # the markup of a paragraph, in characters
_HEADING_COST = 200
_SHORTEST_EXTRACT = 200


def fitted_together(
    writings: list[Event], contributions: list[Contribution], room: int
) -> tuple[list[Event], list[Contribution], int]:
    """Write-ups take their share of the room too. The writings gain their photos."""
    write_ups = [
        Event(_WRITE_UP, {"army": one.army, "battle": one.battle, "text": one.text})
        for one in contributions
        if one.battle and one.text
    ]
    printed, left_out = fitted([*(illustrated(event, contributions) for event in writings), *write_ups], room)
    texts = {(e.facts["battle"], e.facts["army"]): e.facts["text"] for e in printed if e.kind == _WRITE_UP}
    shortened = [replace(one, text=texts.get((one.battle, one.army), "")) for one in contributions]
    return [event for event in printed if event.kind != _WRITE_UP], shortened, left_out


def fitted(writings: list[Event], room: int) -> tuple[list[Event], int]:
    """Those that are printed, some perhaps cut short, and how many are left out.

    Each writer has an equal share, and what one leaves goes to the others. So no one can crowd another out.
    """
    by_writer: defaultdict[str | None, list[int]] = defaultdict(list)
    for place, event in enumerate(writings):
        by_writer[event.facts.get("army")].append(place)
    queues = sorted(by_writer.values(), key=lambda places: sum(_cost(writings[p].facts["text"]) for p in places))
    printed: dict[int, Event] = {}
    for served, places in enumerate(queues):
        share = left = room // (len(queues) - served)
        for place in places:
            event = writings[place]
            if text := _within(event.facts["text"], left):
                printed[place] = replace(event, facts=event.facts | {"text": text})
                left -= _cost(text)
        room -= share - left
    return [printed[place] for place in sorted(printed)], len(writings) - len(printed)


def _cost(text: str) -> int:
    return _HEADING_COST + len(text) + _LINE_COST * text.count("\n")


def _within(text: str, room: int) -> str:
    """Empty if there is no room for a useful part of it."""
    if _cost(text) <= room:
        return text
    room -= _HEADING_COST + len(_CUT)
    if room < _SHORTEST_EXTRACT:
        return ""
    kept = []
    for line in text.split("\n"):
        if room > 0:
            kept.append(line if len(line) <= room else line[:room].rsplit(" ", 1)[0])
        room -= len(line) + 1 + _LINE_COST
    return "\n".join(kept).rstrip() + _CUT
