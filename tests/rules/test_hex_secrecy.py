"""Sealed orders reach no rival and no referee (C3, H6).

Two campaigns differ only in what Amber has sealed. Whatever anyone else does, they must be told the same in both.
"""

import json
import re

import pytest
from click.testing import CliRunner

from gateway.cli import cli
from tests.support.hex_table import HexTable, two_attacks_beside_d2

ORDERS = (
    "split 2345 from Amber Fleet as Dagger to B1\nattack D2 from C2 with 1234\nreinforce C3 from C2 with 321\nready",
    "land 777 from Amber Fleet on C3\nattack D3 from C3 with 55\nreinforce C3 from C2 with 88\nready",
)
RIVALS_TRIES = (
    "status\nstandings\nhistory\npending\nrules\nhelp",
    "check\nready\nstatus\nhistory",
    "check\nattack C3 from D2 with 1000\nsplit 2000 from Bronze Fleet as Dagger\nready\nstatus",
    "move Dagger to A1",
    "drop order 2",
    "attack C2 from D2 with 5",
    "as Amber: pending",
)
REFEREES_TRIES = (
    "status\nhistory",
    "as Amber: pending",
    "as Amber: status",
    "as Amber: drop order 2",
    "check\nas Bronze: ready\nstatus\nhistory",
    "check\nas Amber: move Dagger to A1",
    "check\nas Amber: land 1000 from Amber Fleet on C2",
    "check\nas Amber: attack D3 from C3 with 55",
    "check\nas Amber: split 3000 from Amber Fleet as Dagger",
    "check\nretire army Bronze\nstatus",
    "as Amber: reinforce C3 from C2 with 1",
)


def without_keys(text):
    return re.sub(r"(?m)\b[0-9a-f]{64}\b|your key, .*", "", text)


@pytest.fixture
def sealed(make_club):
    clubs = [make_club(), make_club()]
    for club, orders in zip(clubs, ORDERS, strict=True):
        HexTable(club).face_off(2500, 1000)
        club.does("ann", orders)
    return clubs


def assert_alike(clubs, look):
    one, other = (without_keys(look(club)) for club in clubs)
    assert one
    assert one == other
    return one


def test_h6_no_question_refusal_or_dry_run_tells_a_rival_or_a_referee_anything(sealed):
    assert "Dagger" in sealed[0].does("ann", "pending")
    for who, tries in (("bo", RIVALS_TRIES), ("ref", REFEREES_TRIES)):
        for text in tries:
            assert_alike(sealed, lambda club, who=who, text=text: club.send(who, text)[1])


def test_h6_the_preview_of_a_drastic_order_does_not_end_the_step(sealed):
    for who, text in (
        ("bo", "resign"),
        ("ref", "retire army Bronze"),
        ("ref", "end campaign"),
        ("ref", "rollback to 4"),
    ):
        assert "Held" in assert_alike(sealed, lambda club, who=who, text=text: club.reply(who, text).text)


def test_h6_the_public_state_the_log_the_digest_and_the_map_are_the_same(sealed):
    def run(club, *words):
        result = CliRunner().invoke(cli, ["--home", str(club.home), "--now", club.now.isoformat(), *words])
        assert result.exit_code == 0, result.output
        return result.output

    def digest(club):
        run(club, "digest", "ridge", "--format", "text", "--out", str(club.home / "digest"))
        files = sorted((club.home / "digest").iterdir())
        assert any(file.suffix == ".png" for file in files)
        return repr([file.read_bytes() for file in files])

    assert_alike(sealed, lambda club: json.dumps(club.state))
    for words in (["show", "ridge"], ["log", "ridge"], ["log", "ridge", "--json"]):
        assert_alike(sealed, lambda club, words=words: run(club, *words))
    assert_alike(sealed, digest)


def test_h6_an_army_that_is_given_away_shows_its_new_player_nothing_even_after_a_rollback(sealed):
    for club in sealed:
        entry = club.campaign.last_entry
        club.does("ref", "replace Amber with spy@players.example")
        club.does("spy", "pending\nstatus")
        club.does("ref", f"rollback to {entry}")
        club.does("ref", "resume")
        club.does("spy", "pending\nstatus")
    for who in ("spy", "ref", "bo"):
        one, other = (sorted(without_keys(mail.text) for mail in club.mail(who)) for club in sealed)
        assert one == other


def test_h6_an_answer_to_an_attack_is_sealed_too(make_club):
    clubs = [make_club(), make_club()]
    for club, answer in zip(clubs, ("stand", "withdraw to D2"), strict=True):
        two_attacks_beside_d2(club)
        club.does("bo", answer)
    for who, text in (
        ("ann", "check\nwithdraw to D2\nstatus\nhistory"),
        ("ann", "check\nstand\nstatus"),
        ("ref", "check\nas Amber: stand\nas Bronze: stand\nstatus"),
    ):
        assert "dry run" in assert_alike(clubs, lambda club, who=who, text=text: club.does(who, text))
