"""What a process loads, and the cache that spares it building the grammar and compiling templates."""

import os
import subprocess
import sys

import pytest
from jinja2 import DictLoader, Environment

from compiled import cache
from parser.english import grammar as order_language
from templates.bytecode import CompiledTemplates
from tests.support.club import compose
from tests.support.loopback import free_port
from tests.support.processes import PROGRAM, Serve, add_settings

NOT_FOR_EXACT_ORDERS = """alembic bs4 cryptography dkim dns httpx imapclient matplotlib networkx numpy openpyxl PIL
starlette tomlkit uvicorn sqlalchemy.dialects.postgresql gateway.channels.forum gateway.channels.web gateway.setup
parser.rosters.reader parser.understanding.outcome""".split()  # noqa: SIM905


def heavy_modules_in(log):
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines() if line.startswith("import time:")}
    assert "sqlalchemy" in loaded
    return loaded.intersection(NOT_FOR_EXACT_ORDERS)


@pytest.mark.parametrize("command", ["order --as ann@players.example help", "deliver", "tick"])
def test_a_short_command_loads_nothing_that_it_does_not_use(club, command):
    program = [sys.executable, "-X", "importtime", *PROGRAM[1:], "--home", club.home, *command.split()]
    ran = subprocess.run(program, input=compose("ann", "help"), capture_output=True, check=True)
    assert heavy_modules_in(ran.stderr.decode()) == set()
    assert command == "tick" or club.mail("ann")


def test_serve_with_mail_alone_loads_neither_the_web_nor_forums(club, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    add_settings(club.home, f"[smtp]\nport = {free_port()}")
    with Serve(club.home) as serve:
        serve.wait_for("Listening")
        assert serve.stop() == 0
        assert heavy_modules_in(serve.log) == set()


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """The cache's two places, both empty."""
    (tmp_path / "package").mkdir()
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path / "package")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    return tmp_path / "package/__pycache__/built", tmp_path / "user/fieldpost"


def test_the_cache_gives_back_only_what_was_made_from_the_same_source(folders):
    assert cache.read("a/b", "one") is None
    cache.write("a/b", "one", b"first")
    assert (cache.read("a/b", "one"), cache.read("a/b", "two")) == (b"first", None)
    cache.write("a/b", "two", b"second")
    assert (cache.read("a/b", "one"), cache.read("a/b", "two")) == (None, b"second")
    assert len(list(folders[0].iterdir())) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.write_bytes(file.read_bytes()[:-1]),
        lambda file: file.write_bytes(b""),
        lambda file: file.chmod(0o664),
        lambda file: file.parent.chmod(0o777),
    ],
    ids=["cut short", "empty", "a file that others can write", "a folder that others can write"],
)
def test_a_file_that_is_damaged_or_that_others_could_write_is_not_read(folders, spoil):
    cache.write("name", "source", b"content")
    spoil(next(folders[0].iterdir()))
    assert cache.read("name", "source") is None
    cache.write("name", "source", b"content")
    assert cache.read("name", "source") == b"content"


def test_another_users_file_is_not_read(folders):
    cache.write("name", "source", b"content")
    mode, inode, device, links, _, *rest = next(folders[0].iterdir()).stat()
    assert cache._is_trusted(os.stat_result((mode, inode, device, links, os.geteuid(), *rest)))
    assert not cache._is_trusted(os.stat_result((mode, inode, device, links, os.geteuid() + 1, *rest)))


def test_where_it_cannot_write_it_turns_to_the_users_folder_and_then_does_without(folders, monkeypatch):
    folders[0].parent.touch()  # which stops root too
    cache.write("name", "source", b"content")
    assert cache.read("name", "source") == b"content" and any(folders[1].iterdir())
    monkeypatch.setenv("XDG_CACHE_HOME", str(folders[0]))
    cache.write("name", "source", b"content")
    assert cache.read("name", "source") is None


def test_the_grammar_is_built_once(folders, monkeypatch):
    order_language.grammar.__wrapped__()
    monkeypatch.setattr(order_language.Lark, "__init__", None)
    assert order_language.grammar.__wrapped__().parse("report win").data == "report_result"


def test_a_template_is_compiled_once_and_again_when_it_changes(folders):
    def started(source):
        return Environment(loader=DictLoader({"a.txt": source}), bytecode_cache=CompiledTemplates("plain"))

    assert started("{{ 1 + 1 }}").get_template("a.txt").render() == "2"
    later = started("{{ 1 + 1 }}")
    later.compile = None
    assert later.get_template("a.txt").render() == "2"
    assert started("{{ 1 + 2 }}").get_template("a.txt").render() == "3"
