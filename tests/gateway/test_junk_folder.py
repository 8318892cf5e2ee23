"""Orders that the provider has taken for spam."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from gateway.storage import home, tables
from tests.support.club import compose
from tests.support.imap_servers import Dovecot, has_dovecot
from tests.support.load import open_a_battle
from tests.support.processes import add_settings, fieldpost

pytestmark = pytest.mark.skipif(not has_dovecot(), reason="pymap flags no folder as junk")

JUNK = "Indésirables"  # only its flag says what it is
FOLDERS = {"inbox": "yes", f"mailbox {JUNK}": {"special_use": "\\Junk", "auto": "create"}}


def ago(**duration):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(**duration)


@pytest.fixture
def mailbox():
    with Dovecot(**{"namespace inbox": FOLDERS}) as server:
        yield server


@pytest.fixture
def club(make_club, mailbox):
    """Its battle's deadline was an hour ago, and nothing has run since the battle began."""
    club = make_club("[dkim]\nverify = false")
    club.now = ago(days=14, hours=1)
    open_a_battle(club).mail()
    add_settings(club.home, mailbox.settings_table())
    with club.app.database.writing() as connection:
        home.change(connection, created=club.now)
    return club


def tick(club):
    status, _, err = fieldpost(club.home, "tick")
    assert status == 0, err
    return club


def award(club, points):
    return compose("ref", f"award {points} vp to Red for gift {points}", answering=club.mail("ref")[0])


def awards(club):
    return [int(points) for points in re.findall(r"gift (\d)", str(club.events()))]


def stored(club):
    with club.app.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(tables.inbox))


def test_proven_mail_is_taken_once_and_each_folder_keeps_its_own_place(club, mailbox):
    for points in (1, 2, 3):
        mailbox.append(award(club, points), ago(minutes=10 - points))
    tick(club)
    mailbox.append(twice := award(club, 4), folder=JUNK)
    assert awards(tick(club)) == [1, 2, 3, 4]
    mailbox.append(twice)
    assert awards(tick(club)) == [1, 2, 3, 4]
    with mailbox.client() as owner:
        owner.select_folder(JUNK, readonly=True)
        assert len(owner.search("UNSEEN")) == 1


def test_other_mail_is_neither_answered_nor_kept_and_counts_once_it_is_moved_to_the_inbox(club, mailbox):
    mails = [compose("cat", "help"), compose("ref", "award 9 vp to Red for gift 9"), compose("dan", "help")]
    for raw in mails:
        mailbox.append(raw, folder=JUNK)
    mailbox.append(mails[2])
    tick(club)
    assert (stored(club), awards(club), club.mail("cat"), len(club.mail("dan"))) == (1, [], [], 1)
    assert not any("award 9" in mail for mail in club.mail("ref"))
    mailbox.append(mails[0])
    assert len(tick(club).mail("cat")) == 1


@pytest.mark.parametrize(("in_time", "late"), [(JUNK, "INBOX"), ("INBOX", JUNK)])
def test_a_late_mail_in_one_folder_does_not_fire_a_deadline_that_one_in_the_other_has_met(club, mailbox, in_time, late):
    mailbox.append(award(club, 1), ago(minutes=30), folder=late)
    mailbox.append(compose("ann", "report win", answering=club.mail("ann")[-1]), ago(minutes=90), folder=in_time)
    assert [battle["status"] for battle in tick(club).state["battles"]] == ["reported"]


def test_an_old_bookmark_loads_and_junk_from_long_before_it_stays_there(club, mailbox):
    with mailbox.client() as owner:
        validity = owner.select_folder("INBOX")[b"UIDVALIDITY"]
    old = f'{{"uid_validity":{validity},"last_uid":1,"polled_at":"{ago(minutes=5).isoformat()}"}}'
    with club.app.database.writing() as connection:
        home.change(connection, bookmark=old.encode())
    mailbox.append(award(club, 1))
    mailbox.append(award(club, 2), ago(days=9), folder=JUNK)
    mailbox.append(award(club, 3), ago(hours=3), folder=JUNK)
    assert awards(tick(club)) == [3]


def test_it_can_be_turned_off(club, mailbox):
    add_settings(club.home, "read_junk = false")
    mailbox.append(award(club, 1), folder=JUNK)
    assert stored(tick(club)) == 0


def test_a_junk_folder_that_cannot_be_opened_holds_up_nothing(club, mailbox, caplog):
    mailbox.append(award(club, 1), folder=JUNK)
    mailbox.append(award(club, 2))
    (folder,) = mailbox.folder.glob("mail/*/Maildir/.Ind*")
    folder.chmod(0)
    assert awards(tick(club)) == [2] and "read_junk" in caplog.text
    folder.chmod(0o700)
    assert awards(tick(club)) == [2, 1]


def test_a_home_made_by_a_clock_that_was_ahead_still_takes_mail(club, mailbox):
    with club.app.database.writing() as connection:
        home.change(connection, created=ago(days=-365))
    tick(club)
    mailbox.append(award(club, 1))
    mailbox.append(award(club, 2), folder=JUNK)
    assert sorted(awards(tick(club))) == [1, 2]
