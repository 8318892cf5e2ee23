"""Mail is written to its reader."""

import re
from pathlib import Path
from zipfile import ZipFile

import pytest

import templates
from gateway.storage import people
from templates.wording import places_of
from tests.support.club import address_of
from tests.support.publishing import open_hex_war, open_war


def name(club, who, text, *, is_chosen=False):
    with club.app.database.writing() as connection:
        people.set_name(connection, address_of(who), text, is_chosen=is_chosen)


@pytest.mark.parametrize(
    ("report", "to_opponent", "to_referee"),
    [
        ("I won", "they beat you.", "they beat Pale Court."),
        ("we drew", "it was a draw.", "it was a draw."),
    ],
)
def test_a_report_says_who_claims_what(club, report, to_opponent, to_referee):
    name(open_war(club), "ann", "Ann Reed")
    club.does("ann", report)
    assert f"Ann (Rust Host) says {to_opponent}" in club.mail("bo", "please answer")[0]
    club.does("bo", "dispute no")
    assert f"Ann (Rust Host) says {to_referee}" in club.mail("ref", "needs your ruling")[0]


@pytest.mark.parametrize(
    ("full", "is_chosen", "shown"),
    [("", False, "Rust Host"), ("Big Ann", True, "Big Ann (Rust Host)"), ("Dr Reed", False, "Dr Reed (Rust Host)")],
)
def test_a_name_is_shortened_only_to_a_first_name(club, full, is_chosen, shown):
    name(open_war(club), "ann", full, is_chosen=is_chosen)
    club.does("ann", "I won")
    assert f"\n{shown} says" in club.mail("bo", "please answer")[0]


def test_a_name_reaches_only_opponents_and_referees(make_club):
    club = make_club(drawing=True)
    name(club, "ann", "Annabel Reed")
    open_war(club, top='forum = "smf"').enlist("cy", "Iron Choir")
    club.does("ann", "I won\nsay to all: onward")
    club.does("cy", "status\nstandings\nhistory\npost battle 1")
    club.wait(days=7)
    told = [mail for mail in club.mail() if "Annabel" in mail]
    assert {mail.to for mail in told} == {address_of("bo"), address_of("ref")}
    assert club.mail(subject="For your forum") and not any("List-Id" in mail.message for mail in told)


def test_dice_and_rules_stand_at_the_foot(club):
    open_war(club)
    news, foot = club.mail("ann", "Done: move")[0].text.split("· · ·")
    assert "you attack Pale Court" in news and "Dice:" not in news and "Dice: the mission" in foot
    assert club.is_refused("ann", "move Spear to Karsk").endswith("(rule N17).")


def test_a_sealed_order_is_said_back_in_words(club):
    open_hex_war(club)
    assert "Rust Host Fleet will land 3,000 points on C2" in club.mail("ann", "Done: land")[0]
    assert "you will attack D2 from C2 with 2,000 points" in club.mail("ann", "Done: attack")[0]
    assert "you will stand and fight at D2, at full strength" in club.mail("bo", "Done: stand")[0]


def test_n10_one_mail_tells_of_every_empty_node_that_a_march_takes(club):
    club.create()
    club.enlist("ann", "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    club.does("ref", "start")
    club.does("ann", "move Spear to Ford, Road to Ruin")
    club.does("bo", "move Veil to Ford, Karsk")
    assert [mail.subject for mail in club.mail(subject="from you")] == ["Pale Court took Ford and Karsk from you"]
    assert club.mail("ann", "from you")


def test_the_turn_report_says_who_holds_a_hex_that_the_reader_left(club):
    club.create("twins")
    club.enlist("ann", "Amber")
    club.enlist("bo", "Bronze")
    club.does("ref", "start")
    club.does("ann", "land 1000 from Amber Fleet on C2\nready")
    club.does("bo", "land 1 from Bronze Fleet on D2\nready")
    assert "Bronze Fleet landed 1 point on D2" in club.mail("ann", "Turn 1 is over")[0]
    club.does("ann", "attack D2 from C2 with 500\nready")
    club.does("bo", "attack D3 from D2 with 1\nready")  # Bronze has the initiative, and is gone first
    assert "Amber now holds D2, which you left." in club.mail("bo", "Turn 2 is over")[0]
    assert "which you left" not in club.mail("ann", "Turn 2 is over")[0]


def test_no_template_puts_a_bare_plural_after_a_number():
    slip = re.compile(r"\}\} (?:more )?(?:points|pts|days|units|armies|orders|hexes|bounces|lines|steps|turns)\b")
    files = (path for path in Path(templates.__file__).parent.rglob("*") if path.suffix in (".txt", ".html"))
    found = [(path.name, line) for path in files for line in path.read_text().splitlines() if slip.search(line)]
    assert [(file, line) for file, line in found if not re.search(r"\{\{ (?:limit|longest) \}\}", line)] == [], (
        "a limit is never 1"
    )


def test_a_released_template_that_a_club_could_override_by_its_bare_name_still_can_be():
    with ZipFile(Path(__file__).parents[1] / "frozen/season-0001-1/all-templates.zip") as released:
        common = [Path(name) for name in released.namelist() if name.startswith("common/") and not name.endswith("/")]
    alone = [path for path in common if [other.name for other in common].count(path.name) == 1]
    assert alone and [path for path in alone if path.name not in places_of(path.as_posix())] == []
