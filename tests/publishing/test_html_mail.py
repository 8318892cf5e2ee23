import re
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from gateway.channels.mail.outgoing.html import disarm_html
from parser.mail.model import SENTINEL
from tests.support.club import ROSTER
from tests.support.publishing import files_of, html_of, open_war, orders_in


def press(club, who, mail, label, typed=""):
    """Send what a mail program writes for a button: a new mail, which quotes nothing."""
    link = urlsplit(unescape(re.search(rf'href="(mailto:[^"]+)"[^>]*>«{label}»', html_of(mail))[1]))
    fields = parse_qs(link.query)
    return club.write(who, fields["body"][0] + typed, subject=fields["subject"][0], headers={"To": unquote(link.path)})


@pytest.mark.parametrize("settings", ["", "plus_addressing = false"])
def test_a_battle_is_reported_and_approved_with_the_buttons_alone(make_club, settings):
    club = open_war(make_club(settings))
    press(club, "ann", club.mail("ann", "Battle 1")[0], r"I\swon")
    assert club.state["battles"][0]["status"] == "reported"
    press(club, "bo", club.mail("bo", "please answer")[0], "Yes, that is right")
    assert club.events("battle_settled")[0]["winner"] == "Rust Host"


def test_the_dispute_button_leaves_room_for_a_reason(make_club):
    club = open_war(make_club())
    club.does("ann", "I won")
    press(club, "bo", club.mail("bo", "please answer")[0], "No, dispute it", "we never played")
    assert club.campaign.battles[1].dispute.reason == "we never played"


def test_the_html_shows_the_sentinel_first_and_holds_no_runnable_line(make_club):
    club = open_war(make_club(), first="approve", second="story <i>")
    club.does("ann", "I won")
    for mail in club.mail("bo", "Battle 1"):
        html = html_of(mail)
        assert re.sub(r"(?s)<head>.*</head>|<[^>]*>", "", html).split()[0] == SENTINEL
        assert orders_in(html, "html") == [] and "<i>" not in html


@pytest.mark.parametrize("html", ["<p>approve</p>", "<li><b>I</b> won</li>", "<table><tr><td>resign</td></tr></table>"])
def test_a_line_of_html_that_is_an_order_is_marked(html):
    assert orders_in(html, "html") and not orders_in(disarm_html(html), "html")


def test_a_pairing_carries_its_deadline_and_an_extension_replaces_it(make_club):
    club = open_war(make_club(), second="Двор; бледный, очень " * 3 + "двор")
    club.does("ref", "extend battle 1 by 2 days")
    first, second = (files_of(mail)["battle-1.ics"] for mail in club.mail("ann") if files_of(mail))

    assert all(len(line) <= 75 and line.decode() for line in first.split(b"\r\n")[:-1])
    old, new = (
        dict(line.split(":", 1) for line in ics.decode().replace("\r\n ", "").splitlines()) for ics in (first, second)
    )
    assert (old["DTSTART"], new["DTSTART"]) == ("20270118T090000Z", "20270120T090000Z")
    assert old["UID"] == new["UID"] and int(old["SEQUENCE"]) < int(new["SEQUENCE"])
    assert r"against Двор\; бледный\, очень" in old["SUMMARY"]


def buttons_of(mail):
    page = mail.message.get_body(("html",))
    return re.findall(r">«(.*?)»</a>", page.get_content()) if page else []


def test_a_player_joins_and_marches_with_the_buttons(club):
    club.create().does("ref", "invite ann@players.example")
    press(club, "ann", club.mail("ann")[-1], "Join, and name my army", "Rust Host")
    club.does("ann", f"create force Spear\n{ROSTER}\nend")
    club.does("ref", "start")
    press(club, "ann", club.mail("ann", "has begun")[0], "March to Ford")
    assert club.state["forces"][0]["node"] == "Ford"


def test_a_refusal_repeats_the_choices_and_a_plain_confirmation_has_no_html(club):
    club.create().enlist("ann", "Rust Host", "Spear")
    club.does("ref", "start")
    refusal = club.reply("ann", "move Spear to Nowhere")
    assert "«move Spear to Ford»" in refusal and buttons_of(refusal) == ["March to Ford"]
    assert press(club, "ann", refusal, "March to Ford").message.get_content_type() == "text/plain"


@pytest.mark.parametrize(
    ("label", "winner"), [("The report stands", "Rust Host"), ("A = B won", "A = B"), ("A draw", None)]
)
def test_a_referee_rules_with_a_button(club, label, winner):
    open_war(club, second="A = B").does("ann", "I won")
    club.does("bo", "dispute no")
    press(club, "ref", club.mail("ref", "needs your ruling")[0], label)
    assert club.events("battle_settled")[0]["winner"] == winner


@pytest.mark.parametrize(
    ("label", "wins"), [("The result stands", [1, 0]), ("It was a win for A = B", [0, 1]), ("It was a draw", [0, 0])]
)
def test_a_referee_answers_the_dispute_of_a_settled_battle_with_a_button(club, label, wins):
    open_war(club, second="A = B").does("ann", "I won")
    club.does("bo", "approve")
    club.does("bo", "dispute battle 1 we miscounted")
    appeal = club.mail("ref", "disputes it")[0]
    assert buttons_of(appeal) == ["The result stands", "It was a win for A = B", "It was a draw"]
    answer = press(club, "ref", appeal, label)
    if label != "The result stands":
        press(club, "ref", answer, "Yes, go ahead")
    assert [army.wins for army in club.campaign.armies.values()] == wins and not club.campaign.appeals


def test_a_hex_turn_is_played_with_the_buttons(club):
    club.create("twins")
    for who, army in ("ann", "Amber"), ("bo", "Bronze"):
        club.enlist(who, army)
    club.does("ref", "start")
    for who, landing in ("ann", "C2"), ("bo", "D2"):
        press(club, who, club.mail(who, "Turn 1: your orders")[0], f"Land on {landing}")
        press(club, who, club.mail(who, "Turn 1: your orders")[0], "I am ready")
    press(club, "ann", club.mail("ann", "Turn 2: your orders")[0], "Attack D2 from C2")
    for who in "ann", "bo":
        press(club, who, club.mail(who, "Turn 2: your orders")[0], "I am ready")
    press(club, "bo", club.mail("bo", "attacks you")[0], "Stand at D2")
    assert [battle["place"] for battle in club.state["battles"]] == ["D2"]


def test_held_orders_are_released_with_a_button(club):
    press(open_war(club), "ann", club.write("ann", "I won"), "Yes, go ahead")
    assert club.state["battles"][0]["status"] == "reported"
