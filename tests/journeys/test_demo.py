"""The demo's players are understood, whatever the dice do."""

import random
from contextlib import closing

import pytest

from gateway.demo import hex_season, node_season
from gateway.demo.club import DemoClub
from gateway.demo.players import REFEREE
from gateway.demo.script import found
from gateway.starters.files import starter_text
from tests.support.club import ADDRESS, MONDAY


@pytest.fixture(params=[1, 2])
def stage(tmp_path, request):
    (tmp_path / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\n[smtp]\nport = 0\n')
    chance = random.Random(request.param)
    with closing(DemoClub(tmp_path, MONDAY)) as stage:
        stage.app.draws_maps = False
        stage.app.dice_from = lambda _: lambda _entry, _index, sides: chance.randint(1, sides)
        yield stage


def test_the_players_write_in_their_own_words_and_none_is_misunderstood(stage):
    found(stage, node_season.SLUG, starter_text(node_season.SLUG, referee=REFEREE))
    node_season.muster(stage, print)
    for week in 1, 2:
        node_season.play_week(stage, week, print)
    found(stage, hex_season.SLUG, hex_season.FILE)
    hex_season.play(stage, print)
    node_season.leave_things_to_do(stage)

    ours = [mail.get_body(("plain",)).get_content() for mail in stage.transcript if ADDRESS in mail["From"]]
    assert [text for text in ours if any(words in text for words in ("Not done", "No order", "Not run"))] == []
    for words in "Did you mean this?", "Taken back", "Sam (the referee) answers", "Your ruling is needed":
        assert any(words in text for text in ours), words
    assert stage.state(node_season.SLUG)["battles"][-1]["status"] == "disputed"
    assert sum(army["wins"] for army in stage.state(node_season.SLUG)["armies"]) >= 4
    assert stage.state(hex_season.SLUG)["turn"] >= 3 and "D2" in stage.state(hex_season.SLUG)["garrisons"]
