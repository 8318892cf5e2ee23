"""The `options` command, and the hints that are drawn from the same list."""

import json
import shutil
from contextlib import closing

import pytest
from click.testing import CliRunner
from sqlalchemy import delete

from engine.core.dice import dice_from
from gateway.cli import cli
from gateway.errors import UserError
from gateway.storage import tables
from tests.support.club import Club, address_of
from tests.support.hex_table import HexTable


def run(club, who, *flags):
    words = ["--home", str(club.home), "--now", club.now.isoformat(), "options", "--as", address_of(who), *flags]
    result = CliRunner().invoke(cli, words, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def options(club, who, *flags, title=None):
    found = [json.loads(line) for line in run(club, who, "--json", *flags).splitlines()]
    return [option for option in found if title in (None, option["title"])]


def with_real_dice(club, home):
    """A copy of the club, which rolls as the commands do."""
    club.mail()
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(club.home, home)
    copy = Club(home)
    copy.app.dice_from = dice_from
    copy.now, copy.slug = club.now, club.slug
    return closing(copy)


def marching(club, **settings):
    club.create("cross", **settings)
    club.enlist("ann", "Rust Host", "First Spear")
    club.enlist("bo", "Pale Court", "Wraiths")
    club.does("ref", "start")


def test_an_option_gives_its_form_its_choices_and_an_example(club):
    marching(club)
    assert options(club, "ann", title="move") == [
        {
            "campaign": "cross",
            "title": "move",
            "form": "move First Spear to NODE",
            "fixed": {"mover": "First Spear"},
            "blanks": [
                {
                    "kind": "node",
                    "example": "Cross",
                    "field": "destination",
                    "values": ["Cross", "Mill"],
                    "costs": [2, 2],
                }
            ],
            "battle": None,
            "order": None,
            "example": "move First Spear to Cross",
        }
    ]
    assert "«move First Spear to NODE», where NODE is Cross or Mill" in run(club, "ann")


@pytest.mark.parametrize("who", ["ann", "ref", "zed"])
def test_in_several_campaigns_one_example_of_each_order_is_accepted_as_it_stands(club, tmp_path, who):
    club.create("cup").enlist("ann", "Red")
    club.create("cross")
    examples = {(one["campaign"], one["title"]): one["example"] for one in options(club, who)}
    assert ("cross", "join") in examples and (("cup", "status") in examples) == (who != "zed")
    for example in examples.values():
        with with_real_dice(club, tmp_path / "copy") as copy:
            copy.does(who, example)


def test_due_deadlines_are_brought_forward_with_the_real_dice_and_nothing_is_kept(club, tmp_path):
    club.create("cross", top="starts = 2027-01-05T09:00:00Z")
    club.enlist("ann", "Rust Host", "First Spear", "Second Spear", "Third Spear")
    club.now = club.now.replace(day=7)
    before, sent = club.campaign, len(club.mail())
    (move,) = options(club, "ann", title="move")
    assert (club.campaign, len(club.mail())) == (before, sent) and before.status == "muster"
    with with_real_dice(club, tmp_path / "copy") as copy:
        copy.does("ann", move["example"])


def test_c1_a_stranger_is_offered_join_only_if_they_may(club):
    club.create("cross", top="open = false")
    assert {option["title"] for option in options(club, "zed")} == {"help", "list", "follow", "new key", "call me"}
    club.does("ref", "invite zed@players.example")
    assert [option["example"] for option in options(club, "zed", title="join")] == ["join cross as New Army"]


def test_a_rollback_is_offered_only_to_entries_that_can_be_restored(club):
    marching(club)
    club.does("ref", "rollback to 3")
    club.does("ref", "invite cy@players.example")
    with club.app.database.writing() as connection:
        connection.execute(delete(tables.past_states).filter_by(entry=1))
    blanks = [option["blanks"][0] for option in options(club, "ref", title="rollback to")]
    assert [(blank["least"], blank["most"]) for blank in blanks] == [(7, 7), (2, 3)]


def test_an_unknown_campaign_is_named_as_the_mistake(club):
    with pytest.raises(UserError, match="There is no campaign 'nope'"):
        run(club, "ann", "--campaign", "nope")


def test_h6_hex_options_build_on_the_armys_own_plan_and_show_no_one_else_any_of_it(club):
    HexTable(club)
    before = options(club, "bo"), options(club, "ref", title="as")
    assert not options(club, "ann", title="attack")
    club.does("ann", "land 1500 from Amber Fleet on C2")
    assert "attack D2 from C2 with 1500" in [option["example"] for option in options(club, "ann", title="attack")]
    assert not options(club, "ann", title="split")  # it would spoil the landing
    assert (options(club, "bo"), options(club, "ref", title="as")) == before


def test_status_offers_only_the_orders_of_the_present_step(club):
    HexTable(club).face_off(2500, 1000).attack(1000, answer=None)
    offered = club.does("bo", "status").partition("The orders that you can give now:")[2]
    assert "«stand»" in offered and "«withdraw»" in offered
    assert "«move»" not in offered and "«ready»" not in offered


def test_the_hint_gives_the_nodes_in_reach_and_no_march_that_cannot_be_paid_for(club):
    marching(club, settings="start_ap = 24")
    hint = "First Spear can march to Karsk, Oris or Cross."
    assert hint in club.does("ann", "move First Spear to Mill")
    assert "can march" not in club.does("ann", "move First Spear to Karsk")


def test_the_turn_sheet_gives_the_choices_and_amounts(club):
    HexTable(club).face_off(2500, 1000)
    sheet = club.mail("ann", "Turn 2")[-1]
    assert "«land 6500 from Amber Fleet on C2» (from 1 to 6,500 points)" in sheet
    assert "«reinforce C3 from C2 with 2500» (from 1 to 2,500 points)" in sheet


def test_c41_members_are_offered_a_word_with_the_referee(club):
    marching(club)

    def offered(who):
        return [one["example"] for one in options(club, who) if one["example"].startswith("say to referee")]

    (example,) = offered("ann")
    club.does("ann", example)
    assert "The line holds." in club.mail("ref")[-1]
    assert offered("ref") == offered("stranger") == []
