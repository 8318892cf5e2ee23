"""C29: no deadline runs against someone whom we could not tell. Mail goes to a real SMTP server."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from gateway.channels.mail.outgoing.sender import Sender
from tests.support.club import compose
from tests.support.processes import Serve
from tests.support.publishing import open_hex_war, open_war
from tests.support.relay import DAY, GMAIL_BLOCK, HOUR, NO_SUCH_USER, RelayedClub
from tests.support.smtp_sink import SmtpSink

MINUTE = timedelta(minutes=1)
DOWN = "421 4.3.2 Service not available"


@pytest.fixture
def sink():
    with SmtpSink() as sink:
        yield sink


@pytest.fixture
def relayed(make_club, sink):
    return lambda top="", more="": RelayedClub(make_club(top + sink.settings_table() + more), sink)


def battle(war):
    return war.club.campaign.battles[1]


def hex_muster(war):
    war.club.create("twins")
    war.club.enlist("ann", "Rust Host")
    war.club.enlist("bo", "Pale Court")
    war.tick()
    return war


def test_c29_a_battle_gets_its_whole_time_from_when_its_pairings_go_out(relayed, database):
    war = relayed(database)
    war.refuse(DOWN, at="MAIL")
    open_war(war.club)
    war.run(15 * DAY, every=DAY)
    assert battle(war).status == "open"
    war.sink.relent()
    war.tick(5 * HOUR)
    assert battle(war).deadline == war.club.now + 14 * DAY
    for who in ("ann", "bo"):
        assert len(war.got(who, "new deadline: Tue 2 Feb")) == 1 and not war.got(who, "Reminder")
    assert not war.got("ref", "Please reach Pale")
    war.run(14 * DAY - MINUTE, every=DAY)
    assert len(war.got("ann", "Reminder")) == 2 and war.club.campaign.battles
    war.tick(MINUTE)
    assert war.club.events("battle_settled")[0]["how"] == "rolled"


@pytest.mark.parametrize("delay", [timedelta(), 59 * MINUTE])
def test_a_notice_that_goes_within_the_hour_moves_nothing(relayed, delay):
    war = relayed()
    deadline = open_war(war.club).campaign.battles[1].deadline
    war.tick(delay)
    war.refuse(DOWN, at="MAIL")  # and what happens to the reminders makes no difference
    war.run(13 * DAY, every=DAY)
    assert battle(war).deadline == deadline and not war.club.events("deadline_moved")


def test_a_spent_allowance_holds_the_clock_until_the_second_pairing_has_gone(relayed):
    war = relayed(more="sends_per_day = 1")
    open_war(war.club)
    war.tick()
    assert (len(war.got("ann")), len(war.got("bo"))) == (1, 0)
    war.tick(DAY + HOUR)
    assert war.got("bo", "Battle 1") and battle(war).deadline == war.club.now + 14 * DAY


def test_a_pairing_that_our_provider_returns_was_never_sent(relayed):
    war = relayed()
    open_war(war.club)
    war.tick()
    for _ in range(4):
        war.bounce(war.got("bo", "This is battle 1")[-1], GMAIL_BLOCK)
        war.tick(5 * HOUR)
    assert battle(war).deadline == war.club.now + 14 * DAY


def test_a_report_does_not_stand_unanswered_before_the_opponent_has_it(relayed):
    war = relayed()
    war.club.create(settings="auto_approve_days = 2")
    war.club.enlist("ann", "Rust Host", "Spear")
    war.club.enlist("bo", "Pale Court", "Veil")
    war.club.does("ref", "start\nas Pale Court: move Veil to Ford\nas Rust Host: move Spear to Ford")
    war.tick()
    war.refuse(DOWN, at="MAIL")
    war.reply("ann", "I won")
    war.run(6 * DAY)
    assert battle(war).status == "reported" and not war.club.events("unanswered")
    war.sink.relent()
    war.tick(HOUR)
    assert war.got("bo", "to answer the report of battle 1")
    war.run(2 * DAY - MINUTE)
    assert battle(war).status == "reported"
    war.tick(MINUTE)
    assert war.club.events("stands")


def test_a_casualty_list_is_not_missed_before_it_was_asked_for(make_club, sink):
    war = RelayedClub(open_hex_war(make_club(sink.settings_table())), sink)
    war.tick()
    war.refuse(DOWN, at="MAIL")
    war.club.does("ann", "report win")
    war.run(6 * DAY)
    war.sink.relent()
    war.tick(HOUR)
    assert battle(war).annexes == {} and battle(war).timers["annexes"] == war.club.now + 3 * DAY


def test_a_hex_step_waits_for_its_sheets(relayed):
    war = hex_muster(relayed())
    war.refuse(DOWN, at="MAIL")
    war.club.does("ref", "start")
    war.run(10 * DAY, every=DAY)
    war.sink.relent()
    war.tick(HOUR)
    assert (war.club.state["turn"], war.club.campaign.timers["step"]) == (1, war.club.now + 3 * DAY)
    assert war.got("ann", "for this step")
    war.run(3 * DAY)
    assert war.club.state["turn"] == 2


def test_the_closing_days_wait_for_their_notice(relayed):
    war = relayed()
    open_war(war.club)
    war.tick()
    war.refuse(DOWN, at="MAIL")
    war.club.does("ref", "end campaign")
    war.run(9 * DAY, every=DAY)
    war.sink.relent()
    war.tick(HOUR)
    assert war.club.campaign.timers["finish"] == war.club.now + 7 * DAY and war.got("bo", "to report your results")


def test_a_pause_is_not_counted_twice_and_a_resumption_must_be_told_too(relayed):
    war = relayed()
    war.refuse(DOWN, at="MAIL")
    open_war(war.club).does("ref", "pause")
    war.run(3 * DAY)
    war.sink.relent()
    war.tick(HOUR)
    war.refuse(DOWN, at="MAIL")
    war.club.does("ref", "resume")
    war.run(15 * DAY, every=DAY)
    war.sink.relent()
    war.tick(HOUR)
    assert battle(war).deadline == war.club.now + 14 * DAY


@pytest.fixture(params=["refused", "bounced"])
def dead(request, relayed):
    """Bo's pairing cannot arrive."""
    war = relayed()
    if request.param == "refused":
        war.refuse(NO_SUCH_USER, "bo")
    open_war(war.club)
    war.tick()
    if request.param == "bounced":
        war.bounce(war.got("bo", "This is battle 1")[0], NO_SUCH_USER, "5.1.1")
        war.refuse(NO_SUCH_USER, "bo")
    return war


def test_a_battle_with_a_dead_address_goes_to_the_referee_and_is_not_rolled(dead):
    (asking,) = dead.got("ref", "Please reach Pale Court")
    assert "bo@players.example" in asking and "«forfeit battle 1 by Pale Court»" in asking
    dead.run(16 * DAY, every=DAY)
    assert battle(dead).status == "open" and len(dead.got("ann", "is on hold")) == 1
    assert len(dead.got("ref", "Please reach Pale")) == 6, "every three days"
    assert dead.club.events("vp"), "the rest of the campaign has gone on"
    dead.reply("ref", "forfeit battle 1 by Pale Court", asking)
    assert dead.club.events("battle_settled")[0]["winner"] == "Rust Host"


def test_the_referees_extension_starts_the_clock_of_such_a_battle(dead):
    dead.run(2 * DAY)
    dead.reply("ref", "extend battle 1 by 1 day", dead.got("ref", "Please reach Pale")[0])
    dead.run(14 * DAY, every=DAY)
    assert battle(dead).status == "open"
    dead.run(DAY)
    assert dead.club.events("battle_settled")[0]["how"] == "rolled" and len(dead.got("ref", "could not be told")) == 1


def test_a_player_whose_address_works_again_gets_the_pairing_and_the_whole_time(dead):
    dead.run(5 * DAY)
    dead.sink.relent()
    dead.sink.messages.clear()
    dead.take(compose("bo", "away until tomorrow"))
    dead.reply("bo", "status")
    assert dead.got("bo", "This is battle 1") and battle(dead).deadline == dead.club.now + 14 * DAY


@pytest.mark.parametrize(("reply", "days"), [(NO_SUCH_USER, 0), ("550 Mailbox quota exceeded", 1), ("550 Nope", 1)])
def test_a_hex_step_goes_on_without_one_address_once_the_referee_is_asked(relayed, reply, days):
    war = hex_muster(relayed())
    war.refuse(reply, "bo")
    war.club.does("ref", "start")
    war.tick()
    war.run(days * DAY)
    (asking,) = war.got("ref", "Please reach Pale Court")
    assert "«as Pale Court: ORDER»" in asking and war.club.campaign.timers["step"] == war.club.now + 3 * DAY
    war.run(3 * DAY)
    assert war.club.state["turn"] == 2


def test_a_stopped_clock_is_said_to_run_again_even_within_the_hour(dead):
    dead.sink.relent()
    dead.take(compose("bo", "status"))
    dead.reply("bo", "status")
    assert len(dead.got("ann", "new deadline")) == 1


def test_serve_asks_the_referee_about_a_report_that_cannot_be_passed_on(make_club, sink):
    club = make_club(f"{sink.settings_table()}[smtp]\nenabled = false")
    club.now = datetime.now(UTC)
    war = RelayedClub(open_war(club), sink)
    war.tick()
    war.refuse(NO_SUCH_USER, "bo")
    club.does("ann", "I won")
    with closing(Sender(club.app)) as sender:
        sender.send_ready()
    with Serve(club.home):
        asking = sink.wait_for(lambda mail: "Please reach Pale Court" in mail.message["Subject"], seconds=60)
    assert asking.recipient == "ref@club.example" and "«approve battle 1»" in asking.text
