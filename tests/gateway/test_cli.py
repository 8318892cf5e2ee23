"""The commands, their exit statuses and their errors."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gateway.cli import cli
from tests.support.club import ADDRESS, CAMPAIGNS, compose
from tests.support.imap_servers import imap_server
from tests.support.load import open_a_battle
from tests.support.loopback import free_port
from tests.support.processes import PROGRAM, add_settings, at_console, fieldpost

PROMISED = """init demo serve deliver order tick read roster campaign show log digest publish doctor queue backup
restore verify"""
REMOTE = f'address = "{ADDRESS}"\ndatabase = "postgresql://me:hunter2@127.0.0.1:PORT/club"'


def test_help_lists_every_command_and_loads_nothing_heavy():
    shown = subprocess.run([sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"], capture_output=True, text=True)
    assert shown.returncode == 0
    assert all(f"\n  {command} " in shown.stdout for command in PROMISED.split())
    assert "click" in shown.stderr and "sqlalchemy" not in shown.stderr and "matplotlib" not in shown.stderr


def test_a_referee_goes_from_nothing_to_a_running_campaign(tmp_path):
    home, file = tmp_path / "my club?", tmp_path / "cup.toml"
    for words in (
        ["init", "--address", ADDRESS],
        ["doctor"],
        ["campaign", "new", file, "--rules", "tournament", "--referee", "ref@club.example"],
        ["campaign", "check", file],
        ["campaign", "create", file],
        ["order", "--as", "ann@players.example", "join cup as Red"],
        ["order", "--as", "bob@players.example", "--campaign", "cup", "join cup as Blue"],
        ["campaign", "update", file],
        ["tick"],
        ["log", "cup"],
        ["show", "cup"],
    ):
        assert (result := fieldpost(home, *words)).status == 0, (words, result)
    assert fieldpost(home, "order", "--as", "ref@club.example", stdin=b"start\n").status == 0
    assert json.loads(fieldpost(home, "show", "cup", "--json").out)["status"] == "running"
    assert "running" in fieldpost(home, "campaign", "list").out
    private = [home / "fieldpost.toml", home / "fieldpost.db", home / "outbox", *home.glob("outbox/new/*")]
    assert len(private) > 3 and not any(path.stat().st_mode & 0o077 for path in private)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("frobnicate", 2, "frobnicate"),
        ("show", 2, "SLUG"),
        ("show ford --jsn", 2, "--jsn"),
        ("--now yesterday tick", 2, "ISO 8601"),
        ("--now 0001-01-01T00:00+05:00 tick", 2, "ISO 8601"),
        ("order status", 2, "--as"),
        ("order --as ann status", 2, "mail address"),
        ("digest ford --format pdf", 2, "pdf"),
        ("deliver absent.eml", 2, "absent.eml"),
        ("queue show lost 1", 2, "parked"),
        ("show fjord", 1, "fjord"),
        ("log fjord", 1, "fjord"),
        ("digest fjord", 1, "fjord"),
        ("order --as ann@players.example --campaign fjord status", 1, "fjord"),
        ("init --address orders@club.example", 1, "already exists"),
        ("campaign create absent.toml", 1, "absent.toml"),
        ("campaign create FORD", 1, "ford"),
        ("publish", 1, "--out"),
        ("verify ford", 1, "not ended"),
        ("queue retry parked 7", 1, "parked 7"),
        ("restore absent.zip", 1, "absent.zip"),
        ("restore FORD", 1, "not a Fieldpost backup"),
        ("move-database mysql://host/name", 1, "postgresql://"),
    ],
)
def test_a_mistake_gets_one_or_two_lines_that_name_its_cause(club, words, status, cause):
    club.create()
    result = at_console(club, *(CAMPAIGNS / "ford.toml" if word == "FORD" else word for word in words.split()))
    assert result.status == status and cause in result.err and len(result.err.splitlines()) <= 2, result
    assert "fault of its own" not in result.err


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("fieldpost.toml", None, "fieldpost init"),
        ("fieldpost.toml", "address = ", "fieldpost.toml"),
        ("fieldpost.toml", f'address = "{ADDRESS}"\n[smpt]', "smtp"),
        ("fieldpost.toml", REMOTE, "refused"),
        ("fieldpost.toml", REMOTE.replace("PORT", "x"), "database"),
        ("fieldpost.db", "This is no database. " * 20, "restore"),
    ],
)
def test_a_broken_home_is_explained_and_makes_a_mail_server_keep_its_mail(club, file, content, cause):
    club.close()
    (club.home / file).unlink()
    if content:
        (club.home / file).write_text(content.replace("PORT", str(free_port())))
    for command, expected in (("tick", 1), ("doctor", 1), ("serve", 1), ("deliver", 75)):
        status, _, err = fieldpost(club.home, command, stdin=compose("ann", "help"))
        assert status == expected and cause in err and len(err.splitlines()) <= 2, (command, err)
        assert "hunter2" not in err and "fault of its own" not in err


def test_order_prints_and_mails_its_confirmation_and_fails_if_any_order_does(club):
    status, out, _ = at_console(open_a_battle(club), "order", "--as", "ref@club.example", "award 2 vp to Red\nstart")
    assert (status, club.army("Red")["vp"]) == (1, 2)
    assert "award 2 vp to Red" in out.replace("\xa0", " ")
    assert "award 2 vp to Red" in club.mail("ref")[-1]


def test_deliver_takes_files_and_standard_input_and_answers_each_mail_once(club, tmp_path):
    (tmp_path / "one.eml").write_bytes(first := compose("ann", "help"))
    (tmp_path / "two.eml").write_bytes(compose("bob", "help"))
    assert at_console(club, "deliver", tmp_path / "one.eml", tmp_path / "two.eml").status == 0
    for piped in (first, compose("cat", "help"), b"", b"\xff\0"):
        assert at_console(club, "deliver", stdin=piped).status == 0
    assert len(list(club.home.glob("outbox/new/*"))) == 3


@pytest.mark.parametrize("command", ["tick", "deliver", "serve"])
def test_a_home_that_sends_real_mail_refuses_a_set_clock(club, command):
    add_settings(club.home, f'[outbound]\nhost = "127.0.0.1"\nport = {free_port()}')
    status, _, err = at_console(club, command)
    assert status == 1 and "--now" in err


def test_tick_polls_first_and_fires_nothing_while_it_cannot(club):
    open_a_battle(club).mail()
    with imap_server() as mailbox:
        add_settings(club.home, mailbox.settings_table())
        mailbox.append(compose("cat", "help"))
        assert at_console(club, "tick").status == 0
        assert club.mail("cat")
        mailbox.stop()
        assert at_console(club, "tick").status == 1
        club.now = club.now.replace(day=19)
        status, _, err = at_console(club, "tick")
    assert status == 1 and "Deadlines wait" in err and len(err.splitlines()) <= 2
    assert club.state["battles"]


def test_the_command_reference_names_every_command():
    page = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
    commands = cli.commands
    assert len(commands) > 15
    assert [name for name in commands if not re.search(rf"`{name}[ `]", page)] == []
