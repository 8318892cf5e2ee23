"""The rules of the rulebooks, found by number or name, for `help`."""

import re
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from engine.core.setup import Setup

_PACKAGED = Path(__file__).parents[1] / "rulebooks"  # where a wheel has them
_IN_A_CHECKOUT = Path(__file__).parents[2] / "docs"

_RULE = re.compile(r"(?ms)^\*\*([A-Z]\d{1,2})\. ([^*]+?)\.\*\* (.*?)(?=^\*\*[A-Z]\d|^#|\Z)")
_RULE_IN_A_TABLE = re.compile(r"(?m)^\| \*\*([A-Z]\d{1,2})\*\* \| (.+?) \| (.+?) \| (.+?) \|$")
_MARK = re.compile(r"(?i)\*(?:fixed|our ruling):\* ")
_NUMBER = re.compile(r"(?:rule )?([a-z]) ?(\d{1,3})")
_LETTERS = {"node": "CN", "hex": "CH", "tournament": "CT"}
_SMALL_WORDS = {
    "a",
    "an",
    "and",
    "be",
    "can",
    "for",
    "in",
    "is",
    "no",
    "of",
    "rule",
    "that",
    "the",
    "to",
    "what",
    "with",
}
_MOST_SHOWN = 3


class RuleText(Struct, frozen=True):
    number: str
    title: str
    markdown: str

    @property
    def text(self) -> str:
        """Plain, with a line for each paragraph, list item and table row."""
        return "\n\n".join(_plain(block) for block in self.markdown.strip().split("\n\n"))


def number_in(topic: str) -> str | None:
    found = _NUMBER.fullmatch(topic)
    return f"{found[1].upper()}{int(found[2])}" if found else None


def rules_about(topic: str, rule_set: str | None) -> list[RuleText]:
    """By number, from any rulebook. Otherwise among a rule set's own: by title, and then by the terms in bold."""
    if number := number_in(topic):
        return [rule for rule in every_rule() if rule.number == number]
    asked = _stems(topic)
    own = [rule for rule in every_rule() if rule_set is None or rule.number[0] in _LETTERS[rule_set]]
    titled = [rule for rule in own if asked and asked <= _stems(rule.title)]
    defining = [
        rule for rule in own if asked and asked <= _stems(" ".join(re.findall(r"\*\*(.+?)\*\*", rule.markdown)))
    ]
    return sorted(titled, key=lambda rule: len(_stems(rule.title)))[:_MOST_SHOWN] or defining[:_MOST_SHOWN]


def changed_settings(rule: RuleText, setup: Setup) -> dict[str, str]:
    """The campaign's own values, where a rule gives the defaults."""
    rows = re.findall(rf"(?m)^\| `.*\| {rule.number}\b.*", _rulebooks())
    keys = set(re.findall(r"`([a-z_]+)", "".join([rule.markdown, *rows])))
    own, usual = setup.settings, type(setup.settings)()
    changed = [key for key in own.__struct_fields__ if key in keys and getattr(own, key) != getattr(usual, key)]
    return {key: msgspec.json.encode(getattr(own, key)).decode() for key in changed}


@cache
def _rulebooks() -> str:
    folder = _PACKAGED if _PACKAGED.is_dir() else _IN_A_CHECKOUT
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("rulebook*.md")))


@cache
def every_rule() -> list[RuleText]:
    honours = [
        RuleText(number, title, f"Earned by {how}. Limit: {limit}.")
        for number, title, how, limit in _RULE_IN_A_TABLE.findall(_rulebooks())
    ]
    return [RuleText(*found) for found in _RULE.findall(_rulebooks())] + honours


def _stems(words: str) -> set[str]:
    return {
        re.sub(r"(?:ies|ing|als?|es|s|e|y)$", "", word)
        for word in set(re.findall(r"\w+", words.lower())) - _SMALL_WORDS
    }


def _plain(block: str) -> str:
    if block.startswith("```"):
        return "\n".join(f"«{line}»" for line in block.splitlines() if not line.startswith("```"))
    block = _MARK.sub("\0", re.sub(r"\n(?!\||- |\d\. ) *", " ", block))
    block = re.sub(r"\0(.?)", lambda found: found[1].upper(), block)
    block = re.sub(r"`(.+?)`", r"«\1»", re.sub(r"\[(.+?)]\(.+?\)", r"\1", block.replace("*", "")))
    if not block.startswith("|"):
        return block
    heads, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines())
    return "\n".join("- " + " ".join(map(_labelled, heads, row)) for row in rows)


def _labelled(head: str, cell: str) -> str:
    return f"{head}: {cell.rstrip('.')}." if head else f"{cell.rstrip('.')}."
