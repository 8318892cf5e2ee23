"""The rulebooks, the tests, the engine and the templates are held to one another."""

import ast
import re
from collections import defaultdict
from functools import cache
from typing import get_args

import pytest

from engine.core.actions import Action
from engine.core.events import Honour
from engine.core.facts import Draw, EventFacts, Facts, NoticeFacts, Reason, Reply
from engine.node.setup import NodeSettings
from engine.tournament.state import TournamentSettings
from tests.support.fact_classes import PACKAGES, ROOT, classes_of, tag_of

RULEBOOKS = "\n".join(path.read_text() for path in sorted(ROOT.glob("docs/rulebook*.md")))

BOOKS = {"events": EventFacts, "answers": Reply, "refusals": Reason, "draws": Draw}
RULE_SETS = ("node", "hex", "tournament")
ANY = "any"


def rules_in_the_rulebooks():
    return set(re.findall(r"(?m)^\W*([CNHT]\d{1,2})\b", RULEBOOKS))


@cache
def source():
    """Each node of the product's Python, with the dotted name of its module."""
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text()) for path in paths}
    return [(module, node) for module, tree in modules.items() for node in ast.walk(tree)]


def folder_of(module):
    """Whose templates a module has. The parser reads for every rule set."""
    package, part, *_ = module.split(".")
    return ANY if package == "parser" else part if package == "engine" and part in RULE_SETS else "common"


@cache
def modules_naming():
    modules = defaultdict(set)
    for module, node in source():
        if name := getattr(node, "id", None) or getattr(node, "attr", None):
            modules[name].add(module)
    return modules


def tags_in_use(base):
    """Each tag, with each folder that must word it: a core class may be used by some rule sets alone."""
    for kind in classes_of(base):
        users = [module for module in modules_naming()[kind.__name__] if module.startswith("engine.")]
        for module in users if kind.__module__.startswith("engine.core.") and users else [kind.__module__]:
            yield folder_of(module), tag_of(kind)


def sentences_in_use(book):
    return set(tags_in_use(BOOKS[book]))


def strings_in(node):
    if isinstance(node, ast.IfExp):
        return strings_in(node.body) + strings_in(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def named_by(calls):
    for module, node in source():
        called = isinstance(node, ast.Call) and (getattr(node.func, "attr", None) or getattr(node.func, "id", None))
        if called in calls:
            for argument in node.args[calls[called] :][:1]:
                yield from ((folder_of(module), name) for name in strings_in(argument))


def templates_for(folder, name):
    """The engine has the common templates, and a rule set its own too."""
    paths = ROOT.glob(f"templates/*/{name}.txt")
    return [path for path in paths if folder == ANY or path.relative_to(ROOT).parts[1] in (folder, "common")]


@cache
def blocks_of(folder, book):
    return {name for path in templates_for(folder, book) for name in re.findall(r"{% block (\w+)", path.read_text())}


@cache
def names_outside_the_engine():
    in_python = {name for module, node in source() if not module.startswith("engine.") for name in strings_in(node)}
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
        assert (f"`{key} = {default}`" if type(default) is int else f"`{key}") in RULEBOOKS


@pytest.mark.parametrize("book", BOOKS)
def test_every_event_answer_refusal_and_draw_has_its_sentence(book):
    named = sentences_in_use(book)
    assert named
    assert {name for folder, name in named if name not in blocks_of(folder, book)} == set()


def test_every_notice_has_its_mail():
    named = {*tags_in_use(NoticeFacts), *named_by({"Notice": 1})}
    assert named
    assert {kind for folder, kind in named if not templates_for(folder, f"mail/{kind}")} == set()


def test_every_honour_has_a_name():
    assert set(get_args(Honour)) <= blocks_of("common", "words")


@pytest.mark.parametrize("book", BOOKS)
def test_no_sentence_is_unused(book):
    assert blocks_of(ANY, book) - {name for _, name in sentences_in_use(book)} - names_outside_the_engine() == set()


def test_no_mail_is_unused():
    included = {"frame", "buttons"}  # parts of other mails
    mails = {path.stem for path in ROOT.glob("templates/*/mail/*.txt")}
    assert mails - set(map(tag_of, classes_of(NoticeFacts))) - names_outside_the_engine() == included


@pytest.mark.parametrize("base", [Facts, Action])
def test_every_class_gives_its_own_tag(base):
    definitions = [(module, node) for module, node in source() if isinstance(node, ast.ClassDef)]
    tagged = {(module, node.name) for module, node in definitions if any(key.arg == "tag" for key in node.keywords)}
    assert {(kind.__module__, kind.__name__) for kind in classes_of(base)} - tagged == set()


def test_every_class_of_facts_is_used():
    assert [kind for kind in classes_of(Facts) if not modules_naming()[kind.__name__]] == []


@pytest.mark.parametrize("base", [EventFacts, Draw])
def test_no_two_stored_classes_share_a_tag(base):
    assert len(set(map(tag_of, classes_of(base)))) == len(classes_of(base))


def test_every_event_says_where_a_digest_shows_it():
    assert [kind for kind in classes_of(EventFacts) if not hasattr(kind, "section")] == []
