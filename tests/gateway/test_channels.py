"""A person is not an address, and a channel that others can read is handed nothing private."""

import pytest

from gateway.identity import Identity
from gateway.service.rounds import order_at_console
from gateway.storage import people
from tests.support.club import ROSTER, address_of


class Noticeboard:
    """The least that a channel must be."""

    def __init__(self, is_shared):
        self.is_shared, self.handed = is_shared, []

    def deliver(self, connection, reader, message, now):
        self.handed.append((reader.identity.handle, message))

    def kinds(self):
        return [(handle, message.kind) for handle, message in self.handed]


def say(club, identity, text):
    return order_at_console(club.app, identity, None, text)[1]


def give_identity(club, who, identity, *, preferred):
    with club.app.database.writing() as connection:
        people.add_identity(connection, address_of(who), Identity.parse(identity))
        if preferred:
            people.prefer(connection, Identity.parse(identity))


def test_someone_on_another_channel_is_never_sent_mail(club, caplog):
    club.create()
    assert "You joined as Rust Host" in say(club, "discord:4411", "join ford as Rust Host")
    assert [mail.to for mail in club.mail()] == ["ref@club.example"]
    assert "no private way to discord:4411" in caplog.text


def test_a_new_channel_carries_its_own_peoples_messages(club):
    club.create().app.channels["chat"] = chat = Noticeboard(is_shared=False)
    say(club, "chat:7", "join ford as Rust Host")
    club.does("ref", "start")
    assert chat.kinds()[0][0] == "7" and ("7", "start") in chat.kinds()
    assert {mail.to for mail in club.mail()} == {"ref@club.example"}


@pytest.mark.parametrize("preferred", [False, True])
def test_notices_go_where_a_person_prefers_and_an_answer_to_where_they_asked(club, preferred):
    club.create().app.channels["chat"] = chat = Noticeboard(is_shared=False)
    club.enlist("ann", "Rust Host")
    give_identity(club, "ann", "chat:7", preferred=preferred)
    club.does("ref", "start")
    assert bool(club.mail("ann", "has begun")) != preferred
    assert "Rust Host is 1st" in say(club, "chat:7", "status") and "Rust Host is 1st" in club.does("ann", "status")
    assert [kind for _, kind in chat.kinds()] == ["start"] * preferred + ["confirmation"]
    assert "Rust Host is 1st" in club.mail("ann")[-1], "an answer at the console is mailed too"


def test_a_shared_channel_gets_the_public_parts_and_the_whole_goes_by_mail(club):
    club.create().app.channels["thread"] = thread = Noticeboard(is_shared=True)
    club.enlist("ann", "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    give_identity(club, "ann", "thread:7", preferred=True)
    club.does("ref", "start")
    club.does("bo", "move Veil to Ford")
    say(club, "thread:7", f"on Friday: create force Ambush\n{ROSTER}\nend\nmove Spear to Ford\npending")

    shown = repr(thread.handed)
    assert "battle_opened" in shown and ("7", "pairing") in thread.kinds()
    assert "Ambush" not in shown and "@" not in shown
    assert all(message.campaign is None for _, message in thread.handed)
    assert "bo@players.example" in club.mail("ann", "Battle 1")[0] and "Ambush" in club.mail("ann")[-1]


@pytest.mark.parametrize("written", ["ann@players.example", "discord:4411", "smf:forum.club.example:12"])
def test_an_identity_is_read_as_it_is_written(written):
    assert str(Identity.parse(written)) == written
    assert (Identity.parse(written).channel == "mail") == ("@" in written)
