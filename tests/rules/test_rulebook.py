"""The rulebooks, the tests, the engine and the templates are held to one another."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from engine.core.events import Honour
from engine.node.setup import NodeSettings
from engine.tournament.state import TournamentSettings

ROOT = Path(__file__).parents[2]
RULEBOOKS = "\n".join(path.read_text() for path in sorted(ROOT.glob("docs/rulebook*.md")))

# For each phrasebook: the calls that name one of its blocks, and which argument holds the name.
BOOKS = {
    "events": {"emit": 0},
    "answers": {"reply": 0, "answer": 0},
    "refusals": {"Refusal": 1, "Mistake": 0},
    "draws": {"roll": 0, "pick": 0, "shuffle": 0},
}
PARSER = "english"
MAILS = {"notify": 1, "notify_sides": 2, "notify_side": 3, "Notice": 1}


def rules_in_the_rulebooks():
    return set(re.findall(r"(?m)^\W*([CNH]\d{1,2})\b", RULEBOOKS))


@cache
def source():
    """Each node of the product's Python, with the name of its folder."""
    paths = [path for package in ("engine", "parser", "digests", "gateway") for path in (ROOT / package).rglob("*.py")]
    return [(path.parent.name, node) for path in paths for node in ast.walk(ast.parse(path.read_text()))]


def strings_in(node):
    if isinstance(node, ast.IfExp):
        return strings_in(node.body) + strings_in(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def named_by(calls):
    for folder, node in source():
        called = isinstance(node, ast.Call) and (getattr(node.func, "attr", None) or getattr(node.func, "id", None))
        if called in calls:
            for argument in node.args[calls[called] :][:1]:
                yield from ((folder, name) for name in strings_in(argument))


def templates_for(folder, name):
    """The engine has the common templates, and a rule set its own too. The parser reads for every rule set."""
    paths = ROOT.glob(f"templates/*/{name}.txt")
    return [path for path in paths if folder == PARSER or path.relative_to(ROOT).parts[1] in (folder, "common")]


@cache
def blocks_of(folder, book):
    return {name for path in templates_for(folder, book) for name in re.findall(r"{% block (\w+)", path.read_text())}


@cache
def every_name_in_use():
    in_python = {name for _, node in source() for name in strings_in(node)}
    templates = (path.read_text() for path in (ROOT / "templates").rglob("*") if path.suffix in (".txt", ".html"))
    return in_python | {name for text in templates for name in re.findall(r'phrase\("\w+", "(\w+)"', text)}


def test_every_rule_of_the_rulebooks_is_cited_by_the_name_of_a_test():
    names = [name for path in ROOT.glob("tests/**/test_*.py") for name in re.findall(r"def test_\w+", path.read_text())]
    cited = {word.upper() for name in names for word in name.split("_")}
    assert {"C1", "N32"} <= rules_in_the_rulebooks()
    assert rules_in_the_rulebooks() - cited == set()


def test_every_rule_that_a_refusal_cites_is_in_a_rulebook():
    assert {rule for _, rule in named_by({"Refusal": 0})} - rules_in_the_rulebooks() == set()


@pytest.mark.parametrize("settings", [NodeSettings(), TournamentSettings()])
def test_the_rulebook_gives_every_setting_with_its_default(settings):
    for key in settings.__struct_fields__:
        default = getattr(settings, key)
        assert (f"`{key} = {default}`" if isinstance(default, int) else f"`{key}") in RULEBOOKS


@pytest.mark.parametrize("book", BOOKS)
def test_every_event_answer_refusal_and_draw_has_its_sentence(book):
    named = set(named_by(BOOKS[book]))
    assert named
    assert {name for folder, name in named if name not in blocks_of(folder, book)} == set()


def test_every_notice_has_its_mail():
    named = set(named_by(MAILS))
    assert named
    assert {kind for folder, kind in named if not templates_for(folder, f"mail/{kind}")} == set()


def test_every_honour_has_a_name():
    assert set(get_args(Honour)) <= blocks_of("common", "words")


@pytest.mark.parametrize("book", BOOKS)
def test_no_sentence_is_unused(book):
    assert blocks_of(PARSER, book) - every_name_in_use() == set()


def test_no_mail_is_unused():
    included = {"frame", "buttons"}  # parts of other mails
    assert {path.stem for path in ROOT.glob("templates/*/mail/*.txt")} - every_name_in_use() == included
