"""People on a forum: linking one to a mail address, and playing with no address (C60 to C62)."""

import re

import pytest

from gateway.identity import Identity
from gateway.orders import names
from gateway.orders.options import options_of
from gateway.orders.transaction import game_transaction
from gateway.rendering import render
from gateway.storage import forum_members, members, people
from tests.support.club import CAMPAIGNS, address_of
from tests.support.forums.discourse import DiscourseStandIn

ANN, EVE, DAVE = "smf:12", "smf:13", "smf:14"
NAMES = {ANN: "Annie", EVE: "Eve", DAVE: "Big Dave"}


class Messages:
    """A forum's private messages."""

    is_shared = False

    def __init__(self, app):
        self.app, self.sent = app, []

    def deliver(self, connection, reader, message, now):
        self.sent.append((str(reader.identity), render(self.app, connection, message, reader.person.id).body))

    def to(self, member):
        return [text for reader, text in self.sent if reader == member]


@pytest.fixture(scope="module")
def forum():
    with DiscourseStandIn() as forum:
        yield forum


@pytest.fixture
def club(make_club, forum):
    club = make_club(forum.settings_toml("ford", name="smf")).create()
    club.app.channels["smf"] = club.forum = Messages(club.app)
    with game_transaction(club.app) as transaction:
        for member, name in NAMES.items():
            forum_members.note(transaction.connection, Identity.parse(member), name)
    return club


def code_for(club, who):
    return re.search(r"link\s([A-Z0-9]{9})", club.does(who, "link"))[1]


def link(club, first, second):
    club.does(second, f"link {code_for(club, first)}")
    return club.does(first, "confirm")


def person(club, who):
    with club.app.database.reading() as connection:
        return people.person_at(connection, address_of(who))


def test_c60_a_link_is_made_only_when_the_first_channel_agrees_to_the_named_identity(club):
    club.enlist("ann", "Rust Host")
    asked = club.does(ANN, f"link {code_for(club, 'ann').lower()}")
    assert "players.example" not in asked and person(club, ANN) == ANN
    club.is_refused(ANN, "confirm")
    question = club.mail("ann", "Is this you?")[0]
    assert "@Annie" in question and ANN in question
    assert "are now one person" in club.write("ann", "Yes", answering=question)
    assert person(club, ANN) == person(club, "ann") == address_of("ann")
    assert "are now one person" in club.forum.to(ANN)[-1]


@pytest.mark.parametrize("words", ["link {}", "My code is {}", "«link {}»", "{}"])
def test_c60_a_player_on_the_forum_links_an_address_whose_mail_must_be_proven_first(club, words):
    club.enlist(ANN, "Rust Host")
    club.write("ann", words.format(code_for(club, ANN)))
    assert "ann@players.example" not in club.forum.to(ANN)[-1]
    club.reply("ann", "confirm")
    assert "ann@players.example" in club.forum.to(ANN)[-1]
    club.does(ANN, "confirm")
    assert "Rust Host" in club.does("ann", "status") and person(club, "ann") == ANN


def test_c60_whoever_sees_a_code_gains_nothing_and_it_works_once(club):
    club.enlist("ann", "Rust Host")
    code = code_for(club, "ann")
    club.does(EVE, f"link {code}")
    assert "used" in club.is_refused(ANN, f"link {code}", "C60")
    question = club.mail("ann", "Is this you?")[0]
    club.write("ann", "confirm", answering=club.mail("ann")[0])
    club.write("ann", "confirm")
    club.write("ann", "no", answering=question)
    club.write("ann", "confirm", answering=question)
    assert person(club, EVE) == EVE


def test_c60_a_code_expires_and_gives_way_to_a_newer_one(club):
    old, new = code_for(club, "ann"), code_for(club, "ann")
    club.is_refused(ANN, f"link {old}", "C60")
    assert "add address" in club.is_refused("bo", f"link {new}", "C60").replace("\u00a0", " ")
    club.wait(hours=24)
    club.is_refused(ANN, f"link {new}", "C60")


def test_c60_codes_cannot_be_guessed_at_for_long(club):
    code = code_for(club, "ann")
    for guess in range(5):
        club.is_refused(EVE, f"link AAA{guess}")
    assert "too many" in club.is_refused(EVE, f"link {code}")
    club.does(ANN, f"link {code}")


def test_c60_a_link_is_undone_by_removing_either_identity_and_the_army_stays(club):
    club.enlist("ann", "Rust Host")
    link(club, "ann", ANN)
    assert "must agree" in club.does(ANN, "remove address ann@players.example")
    club.does("ann", "use forum\nremove address @Annie")
    assert person(club, ANN) == ANN and "Your address is ann@" in club.does("ann", "status")


def test_c61_two_armies_in_one_campaign_cannot_become_one_persons(club):
    club.enlist("ann", "Rust Host")
    club.enlist(ANN, "Pale Court")
    club.does(ANN, f"link {code_for(club, 'ann')}")
    club.is_refused("ann", "confirm", "C61")
    assert person(club, ANN) == ANN


def test_c61_a_referee_by_mail_and_a_player_on_the_forum_become_one_even_through_a_rollback(club):
    club.enlist(ANN, "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    before = club.campaign.last_entry
    link(club, ANN, "ref")
    club.does(ANN, "start")
    club.does("ref", "move Spear to Ford")
    club.does(ANN, f"rollback to {before}")
    assert club.campaign.armies["Rust Host"].player == person(club, ANN) == address_of("ref")


def test_c61_invitations_follows_and_a_chosen_name_come_along(club):
    club.enlist("ann", "Rust Host")
    club.create(top='slug = "second"\nopen = false\ninvited = ["smf:12"]')
    club.create(top='slug = "third"')
    club.does(ANN, "follow third\ncall me Ann Oake")
    link(club, "ann", ANN)
    club.does("ann", "join second as Rust Host")
    with club.app.database.reading() as connection:
        assert ("third", "follower") in [(m.slug, m.role) for m in members.of_person(connection, address_of("ann"))]
        assert members.of_person(connection, ANN) == [] and people.name_of(connection, address_of("ann")) == "Ann Oake"


def test_c62_notices_go_where_a_linked_player_asks(club):
    club.enlist("ann", "Rust Host")
    club.is_refused("ann", "use forum", "C62")
    link(club, "ann", ANN)
    for order, words, on_forum in ("use forum", "Hello", True), ("use mail", "Again", False):
        club.does("ann", order)
        club.does("ref", f"say to Rust Host: {words}")
        assert (words in club.forum.to(ANN)[-1], words in club.mail("ann")[-1]) == (on_forum, not on_forum)


@pytest.mark.parametrize(
    ("words", "then"),
    [
        ("Please link my forum account", "It works once"),
        ("Can I have a link code?", "It works once"),
        ("I prefer the forum", "Your notices now go to @Annie"),
        ("Please send my notices to the forum", "Your notices now go to @Annie"),
        ("I would rather use email", "Your mail now goes to ann@"),
    ],
)
def test_c40_they_can_be_asked_for_in_plain_words(club, words, then):
    club.enlist("ann", "Rust Host")
    link(club, "ann", ANN)
    assert "Did you mean this?" in club.write("ann", words, answering=club.mail("ann")[0])
    assert then in " ".join(club.reply("ann", "yes").text.split())


@pytest.mark.parametrize(
    ("typed", "invited"),
    [
        ("SMF:12", [ANN]),
        ("@annie.", [ANN]),
        ("@Big Dave, @Eve and bo@players.example", [DAVE, EVE, "bo@players.example"]),
        ("@Big Dave @Annie smf:13", [DAVE, ANN, EVE]),
        ("Bo <bo@players.example> and @Eve please", ["bo@players.example", EVE]),
        ("@Big Dave to the campaign", [DAVE]),
        ("{url}/index.php?action=profile;u=12", [ANN]),
        ("{url}/memberlist.php?mode=viewprofile&u=99, {url}/u/Eve/summary", ["smf:99", EVE]),
    ],
)
def test_c62_a_member_is_invited_by_id_name_or_profile(club, forum, typed, invited):
    answer = club.does("ref", f"invite {typed.format(url=forum.url)}")
    assert club.campaign.invited == invited and "on the forum at 127.0.0.1" in answer
    assert all("run on the forum" in club.forum.to(member)[0] for member in invited if ":" in member)
    assert all("@" in mail.to for mail in club.mail())


@pytest.mark.parametrize(
    "typed", ["@Nobody", "phpbb:12", "https://elsewhere.example/index.php?action=profile;u=12", "@Eve"]
)
def test_c62_a_member_who_cannot_be_told_apart_is_not_guessed_at(club, typed):
    with game_transaction(club.app) as transaction:
        forum_members.note(transaction.connection, Identity.parse("smf:66"), "EVE")
    club.is_refused("ref", f"invite {typed}", "C62")


def test_c62_people_with_no_address_referee_and_play_and_are_shown_by_name(club):
    club.create(text=(CAMPAIGNS / "ford.toml").read_text(), top='slug = "second"\nreferees = ["SMF:14"]')
    club.enlist(ANN, "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    club.does(DAVE, "start")
    club.does(ANN, "move Spear to Ford")
    club.does("bo", "move Veil to Ford")
    pairing = " ".join(club.mail("bo", "Battle 1")[0].text.split())
    assert "Write to @Annie on the forum at 127.0.0.1" in pairing
    assert ANN not in pairing + club.does(DAVE, "players\nstatus\naward 1 vp to @Annie for painting")
    assert club.army("Rust Host")["vp"] >= 1


def test_c50_a_forum_gives_a_name_only_to_someone_whose_mail_has_not(club):
    def seen_as(name):
        with game_transaction(club.app) as transaction:
            names.learn_from_forum(transaction, Identity.parse(ANN), name)
            return people.name_of(transaction.connection, people.person_at(transaction.connection, ANN))

    assert [seen_as("Annie"), seen_as("Ann O")] == ["Annie", "Ann O"]
    link(club, "ann", ANN)
    assert seen_as("Annie") == "Ann O"


def test_options_offer_a_link_and_then_the_other_channel(club):
    def offered():
        with club.app.database.reading() as connection:
            (found,) = options_of(club.app, connection, address_of("ann"), None)
        return {option.title for option in found.options} & {"link", "use forum", "use mail"}

    assert offered() == {"link"}
    link(club, "ann", ANN)
    assert offered() == {"use forum"}
