"""A person's addresses: a thief can be shut out, and cannot shut the owner out."""

import pytest

from tests.support.club import address_of
from tests.support.publishing import open_war
from tests.support.relay import DAY, NO_SUCH_USER, RelayedClub
from tests.support.smtp_sink import SmtpSink

ANN, WORK, HOME, EVE = "ann@players.example", "ann@work.example", "ann@home.example", "eve@rival.example"


@pytest.fixture
def war(club):
    return open_war(club)


def add(club, address, who="ann", order="add address"):
    club.reply(who, f"{order} {address}")
    return club.reply(address, "confirm")


def is_ann(club, address):
    return "Rust Host is" in club.send(address, "status")[1]


def speaks(club, address, answering):
    """Whether a reply from that address is run at once."""
    before = len(club.events("said"))
    club.write(address, "say to all: hello", answering=answering)
    return len(club.events("said")) > before


def test_new_key_removes_a_thiefs_address_and_says_so(make_club, database):
    war = open_war(make_club(database))
    thiefs = add(war, EVE, order="use address")
    (warning,) = war.mail("ann", "goes to another address")
    assert EVE in warning and is_ann(war, EVE)
    answer = war.write("ann", "new key", answering=warning)
    assert EVE in answer and not is_ann(war, EVE)
    assert not speaks(war, EVE, thiefs) and not speaks(war, "ann", thiefs) and speaks(war, "ann", answer)
    war.does("bo", "say to Rust Host: a secret")
    assert "a secret" in war.mail("ann")[-1] and not any("a secret" in mail for mail in war.mail(EVE))


def test_new_key_keeps_the_older_addresses(war):
    for address in (WORK, HOME):
        add(war, address)
    war.reply(WORK, "new key")
    assert [is_ann(war, address) for address in (ANN, WORK, HOME)] == [True, True, False]


@pytest.mark.parametrize("order", ["add address", "use address"])
def test_new_key_cancels_an_invitation_that_the_thief_has_kept_for_later(war, order):
    war.reply("ann", f"{order} {EVE}")
    assert f"about {EVE} is cancelled" in war.reply("ann", "new key")
    war.reply(EVE, "confirm")
    assert not is_ann(war, EVE)


def test_the_existing_addresses_hear_of_a_new_one_and_status_shows_them_all(war):
    assert f"Your address is {ANN}" in war.does("ann", "status")
    add(war, WORK)
    add(war, HOME)
    assert [sum("can now play as you" in mail for mail in war.mail(address)) for address in (ANN, WORK, HOME)] == [
        2,
        1,
        0,
    ]
    assert f"{ANN}, {WORK} and {HOME}. Your mail goes to {ANN}" in war.does(HOME, "status")
    assert WORK not in war.does("ref", "status")


@pytest.mark.parametrize("is_known", [False, True])
def test_use_address_moves_the_mail_only_once_that_address_confirms(war, is_known):
    if is_known:
        add(war, WORK)
    war.reply("ann", f"use address {WORK}")
    question = war.mail(WORK)[-1]
    assert "Not done" in war.reply("ann", "confirm")
    war.does("bo", "say to Rust Host: before")
    war.write(WORK, "confirm", answering=question)
    war.does("bo", "say to Rust Host: after")
    assert ["before" in war.mail("ann", "A message")[-1], "after" in war.mail(WORK, "A message")[0]] == [True, True]
    war.wait(days=8)
    assert WORK in war.mail("bo", "Reminder")[0] and ANN not in war.mail("bo", "Reminder")[0]


def test_removing_a_newer_address_needs_no_confirm_and_revokes_the_keys_that_it_has_seen(war):
    thiefs = add(war, EVE)
    answer = war.reply("ann", f"remove address {EVE}")
    assert not is_ann(war, EVE) and not speaks(war, "ann", thiefs) and speaks(war, "ann", answer)


@pytest.mark.parametrize("sender", [EVE, ANN], ids=["from their own address", "with a forged From"])
def test_a_thief_cannot_remove_the_owner(war, sender):
    thiefs = add(war, EVE)
    war.write(sender, f"remove address {ANN}\nconfirm", answering=thiefs)
    for address in (EVE, ANN):
        war.write(address, "confirm", answering=war.mail(EVE)[-1])
    war.reply(EVE, f"use address {EVE}\nnew key")
    assert is_ann(war, ANN) and len(war.mail("ann", "Shall we remove")) == 1 and not war.mail(EVE, "Shall we remove")


def test_the_first_address_can_be_removed_and_comes_back_as_a_stranger(make_club, database):
    war = open_war(make_club(database))
    add(war, WORK)
    war.reply(WORK, f"remove address {ANN}")
    old = war.mail("ann")[-1]
    war.reply("ann", "confirm")
    assert war.campaign.armies["Rust Host"].player == ANN and is_ann(war, WORK) and not is_ann(war, ANN)
    assert not speaks(war, ANN, old) and speaks(war, WORK, war.mail(WORK, "was removed")[0])
    war.does("bo", "say to Rust Host: still there?")
    assert "still there?" in war.mail(WORK)[-1] and not war.mail("ann", "A message from Pale")
    assert HOME in add(war, HOME, WORK) and is_ann(war, HOME)

    war.enlist("ann", "Late Host")
    war.does("bo", "say to Late Host: who are you?")
    assert "who are you?" in war.mail("ann")[-1] and "who are you?" not in war.mail(WORK)[-1]
    assert "Late Host is" in war.reply("ann", "status") and is_ann(war, WORK)


def test_a_removed_first_address_can_be_added_again_as_the_newest(war):
    add(war, WORK)
    war.does("ann", f"remove address {ANN}")
    add(war, ANN, WORK)
    assert f"{WORK} and {ANN}. Your mail goes to {WORK}" in war.does("ann", "status")
    war.reply(WORK, "new key")
    assert is_ann(war, WORK) and not is_ann(war, ANN)


def test_a_referee_removes_a_dead_address_and_its_waiting_mail_goes_to_the_other(make_club):
    with SmtpSink() as sink:
        war = RelayedClub(make_club(sink.settings_table()).create(), sink)
        war.club.enlist("ann", "Rust Host", "Spear")
        war.club.enlist("bo", "Pale Court", "Veil")
        war.club.does("ann", f"add address {WORK}")
        war.tick()
        war.reply(WORK, "confirm")
        war.refuse(NO_SUCH_USER, "ann")
        war.club.does("ref", "start\nas Pale Court: move Veil to Ford\nas Rust Host: move Spear to Ford")
        war.run(2 * DAY)
        war.reply("ref", f"remove address {ANN}")
        assert [mail.to for mail in war.got(WORK, "This is battle 1")] == [WORK]
        assert war.club.campaign.battles[1].deadline == war.club.now + 14 * DAY


@pytest.mark.parametrize(
    ("who", "address", "words"),
    [
        ("bo", WORK, "not one of your addresses"),
        ("ann", "nobody@players.example", "not one of your addresses"),
        ("bo", address_of("bo"), "no other address"),
        ("ref", address_of("bo"), "no other address"),
    ],
)
def test_some_addresses_cannot_be_removed(war, who, address, words):
    add(war, WORK)
    assert words in war.is_refused(who, f"remove address {address}")


@pytest.mark.parametrize("address", [address_of("bo"), "orders+x@club.example"])
def test_mail_cannot_be_moved_to_someone_elses_address(war, address):
    assert "already belongs" in war.is_refused("ann", f"use address {address}")
