"""PostgreSQL as hosts set it up, and several `serve` processes on one database."""

import shutil
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

from gateway.starters.files import starter_text
from gateway.storage import editions
from tests.support.club import ADDRESS
from tests.support.load import UNLIMITED, Load, by_smtp, numbered_order, start_campaigns
from tests.support.loopback import free_port
from tests.support.processes import Serve, add_settings, at_console, fieldpost
from tests.support.smtp_sink import SmtpSink


def test_two_processes_share_the_work_and_outlive_a_kill_and_a_restart_of_the_database(make_club, postgres, tmp_path):
    club = make_club(f'database = "{postgres.new_database()}"\n{UNLIMITED}')
    club.now = datetime.now(UTC) - timedelta(days=7, hours=2)  # so a deadline and a Sunday fall due for both at once
    club.create(text=starter_text("cup", referee="ref@club.example"), settings="battle_days = 7\nrounds = 2")
    club.enlist("cat", "Green")
    club.enlist("dan", "Gold")
    club.does("ref", "start")
    club.now = datetime.now(UTC)
    prompts = start_campaigns(club, "east", "west")
    ports, homes = (free_port(), free_port()), (club.home, shutil.copytree(club.home, tmp_path / "other"))

    with SmtpSink() as sink:
        for home, port in zip(homes, ports, strict=True):
            add_settings(home, f"[smtp]\nport = {port}\n{sink.settings_table()}")
        with Serve(homes[0]) as one, Serve(homes[1]) as other:
            with Load(club, prompts, sink, by_smtp(*ports)) as load:
                one.wait_for("1 done")
                other.wait_for("1 done")
                load.wait_for_answers(20)
                resent_before_the_kill = load.resent
                one.kill()
                load.wait_for_answers(5)
                one.start()
                load.finish()
            postgres.stop()
            postgres.start()
            club.close()
            by_smtp(ports[1])("east", 9999, numbered_order("east", 9999, prompts["east"]))
            sink.wait_for(lambda mail: b"In-Reply-To: <order.9999@" in mail.raw, seconds=60)
            assert other.stop() == 0

    assert resent_before_the_kill == 0
    club.slug = "cup"
    assert Counter(facts["battle"] for facts in club.events("battle_settled")) == {1: 1}
    with club.app.database.reading() as connection:
        assert editions.count(connection, 1) == 1
    digests = defaultdict(set)
    for mail in sink.messages:
        if b"\nList-Id: <cup." in mail.raw:
            digests[mail.recipient, mail.message["Subject"]].add(mail.message["Message-ID"])
    assert [len(ids) for ids in digests.values()] == [1] * 4  # two players, the referee, and the forum post


def test_a_database_that_was_made_with_no_locale_keeps_any_script(make_club, postgres):
    url = postgres.new_real_database("OWNER {user} ENCODING 'SQL_ASCII'")
    club = make_club(f'database = "{url}"').create(top='name = "Übergang 渡河"')
    assert "Übergang 渡河" in at_console(club, "campaign", "list").out
    assert at_console(club, "backup").status == 0


def test_a_database_that_its_user_does_not_own_gets_the_mend(postgres, tmp_path):
    (tmp_path / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\ndatabase = "{postgres.new_real_database("")}"')
    status, _, err = fieldpost(tmp_path, "doctor")
    assert status == 1 and "must own it" in err
