import pytest

from gateway.publishing.board import refresh_board
from parser.orders.script import script_of_text
from tests.support.publishing import digest_text
from tests.support.stories import TWO_REFEREES, begin, clash, last_mail


def named(club):
    for who, name in (("ann", "Ann Oake"), ("bo", "Bo Reed"), ("cy", "Cy Marsh")):
        club.does(who, f"call me {name}")


def test_c50_names_are_for_referees_and_opponents(club):
    begin(club, 3)
    named(club)
    club.does("bo", "move Veil to Cross")
    club.does("ann", "move Spear to Cross")
    assert "Ann Oake (Rust Host) attacks you" in last_mail(club, "bo", "Battle 1")
    for reader, shown, hidden in (
        ("ref", ["Ann Oake", "Cy Marsh", "cy@players.example"], []),
        ("ann", ["Bo Reed", "bo@players.example"], ["Cy", "cy@"]),
        ("cy", ["Rust Host"], ["Ann", "Bo ", "@"]),
    ):
        players = club.does(reader, "players")
        assert all(words in players for words in shown) and not any(words in players for words in hidden), players
    club.does("bo", "I lost")
    assert "Bo Reed" in club.does("ann", "players") and "bo@" not in club.does("ann", "players")


def test_c50_a_referee_with_no_name_is_counted_and_only_referees_see_the_address(club):
    begin(club, top=f"{TWO_REFEREES}\nshow_names = true")
    club.does("ref", "call me Dave")
    assert "The referees are Dave and ref2@club.example." in club.does("ref", "players")
    assert "The referees are Dave and 1 other." in club.does("ann", "players")


def test_c50_show_names_puts_them_in_the_digest_and_on_the_board(make_club):
    club = make_club('[board]\nfolder = "site"', drawing=True)
    clash(club, 3)
    named(club)
    club.does("bo", "I lost")

    def pages():
        refresh_board(club.app)
        return [
            (club.home / "site" / page).read_text() for page in ("index.html", "cross/index.html", "cross/armies.html")
        ]

    assert not any("Oake" in text for text in (digest_text(club), *pages()))
    club.does("ref", "set show_names to on")
    assert all("Ann Oake" in text for text in (digest_text(club), *pages(), club.does("cy", "players")))
    club.does("ann", "call me Annie")
    assert all("Annie" in text for text in pages())


def test_c50_a_chosen_name_outlasts_the_one_on_a_mail_and_holds_no_address(club):
    begin(club)
    club.does("ann", "call me Annie")
    club.reply("ann", "status", headers={"From": "A. Oake <ann@players.example>"})
    assert "Annie" in club.does("ref", "players")
    club.is_refused("ann", "call me ann@players.example", "C50")


@pytest.mark.parametrize(
    "line",
    [
        "Call me on Friday",
        "call me later",
        "Call me if you need anything",
        "call me 07700 900123",
        "Call me tomorrow!",
        "Colour me surprised",
        "Faction: Rustkin",
        "Faction rules are a bit much",
        "Players are keen",
        "Battles were fun",
    ],
)
def test_everyday_sentences_are_no_orders(line):
    assert script_of_text(line).statements == []


def test_c50_a_person_stands_for_their_army_and_only_a_referee_may_use_an_address(club):
    clash(club, 3)
    named(club)
    club.does("ref", "give 5 ap to Cy Marsh, bo@players.example\nas ann: colour red\nrule Ann wins")
    assert {ap["army"] for ap in club.events("ap") if ap["why"] == "gift"} == {"Iron Choir", "Pale Court"}
    assert club.army("Rust Host")["wins"] == 1
    club.is_refused("cy", "say to bo@players.example: hello")
    club.does("cy", "call me Ann Other")
    club.is_refused("ref", "give 5 ap to Ann")


def test_battles_and_stories_are_listed_in_todays_names(club):
    clash(club)
    assert "No one has told a story" in club.does("bo", "stories")
    assert "Battle 1: Rust Host against Pale Court at Cross" in club.does("ref", "battles")
    club.does("bo", "report loss 30-45\nwrite-up\nWe ran.\nend")
    club.does("ann", "story Dawn\nThe sun rose.\nend\nrename army to Red Dawn")
    assert "Red Dawn beat Pale Court at Cross, 45-30. It has a write-up" in club.does("ref", "battles")
    stories = club.does("ref", "stories")
    assert "1. Battle 1, by Pale Court" in stories and "2. Dawn, by Red Dawn" in stories and "The sun rose." in stories
    assert "We ran." in club.does("ref", "stories 1")
    club.is_refused("ref", "stories 3")
