"""What is stored under a tag can be read for good. `released_tags.json` has each released tag with its fields."""

import json
from pathlib import Path

import pytest
from msgspec.structs import fields

from engine.core.actions import Action
from engine.core.events import Event
from engine.core.facts import Draw, EventFacts, Reason
from engine.core.outputs.battle_events import Upheld
from engine.core.outputs.draws import ResultDraw
from engine.core.outputs.events import Announced, Joined, Roll, VpChanged
from engine.node.outputs.events import ApChanged
from tests.support.fact_classes import classes_of, tag_of

RELEASED = json.loads(Path(__file__).with_name("released_tags.json").read_text())
BASES = {"actions": Action, "events": EventFacts, "draws": Draw, "lapses": Reason}


def stored(event, by_referee=False):
    return Event(event.kind, event.facts, by_referee)


@pytest.mark.parametrize("group", BASES)
def test_each_released_tag_keeps_its_fields_and_needs_no_others(group):
    for tag, released in RELEASED[group].items():
        (kind,) = (kind for kind in classes_of(BASES[group]) if tag_of(kind) == tag)
        needed = {field.encode_name for field in fields(kind) if field.required}
        assert needed <= set(released.split()) <= set(kind.__struct_encode_fields__), tag


def test_an_unset_field_is_left_out_and_an_event_is_read_back_whole():
    scored = VpChanged(army="Rust Host", change=5, total=7, why="win", battle=2)
    assert scored.facts == {"army": "Rust Host", "change": 5, "total": 7, "why": "win", "battle": 2}
    assert (stored(scored).typed, stored(scored).read(VpChanged), stored(scored).read(Joined)) == (scored, scored, None)


def test_a_roll_is_stored_flat_and_read_as_its_draw_too():
    event = stored(Roll("result", index=0, sides=6, value=4, details=ResultDraw(battle=3).facts))
    assert event.facts == {"purpose": "result", "index": 0, "sides": 6, "value": 4, "battle": 3}
    assert (event.read(ResultDraw), event.read(Roll).value) == (ResultDraw(battle=3), 4)


def test_only_daily_income_is_routine():
    income, gift = (stored(ApChanged(army="Rust Host", change=1, total=1, why=why)) for why in ("income", "gift"))
    assert (income.is_routine, gift.is_routine, stored(Joined("Rust Host", "")).is_routine) == (True, False, False)


def test_c4_all_that_a_referee_causes_is_an_act_but_for_their_own_words():
    joined = Joined("Rust Host", "")
    assert [stored(joined).section, stored(joined, by_referee=True).section] == ["milestone", "act"]
    assert [stored(event, by_referee=True).section for event in (Upheld(1), Announced("Hi"))] == ["act", "writing"]


def test_an_unknown_kind_of_event_is_still_shown():
    event = Event("ambushed", {"army": "Rust Host"})
    assert (event.typed, event.is_routine, event.section) == (None, False, "manoeuvre")
