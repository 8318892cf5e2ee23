"""The order language: `common.lark`, and a file for each rule set that has orders of its own."""

import re
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import PatternRE, PatternStr, TerminalDef

import compiled.cache
from engine.core.actions import Action
from engine.rulesets import RULE_SETS
from parser.english.courtesies import first_word
from parser.english.dates import read_day
from parser.numbers import read_number

ACTIONS: dict[str, type[Action]] = {
    re.sub(r"(?<=.)(?=[A-Z])", "_", order.action.__name__).lower(): order.action
    for rules in RULE_SETS.values()
    for order in rules.orders
}
"""Each action, by the name of its grammar rule."""

_FIELDS_BY_TERMINAL = {
    "report_result": ("BATTLE", "RESULT", "MARGIN", "SCORE"),
    "accept": ("NUMBER", "BATTLE"),
    "decline": ("NUMBER", "BATTLE"),
    "rule": ("BATTLE", "NAME_BEFORE_WINS", "MARGIN", "SCORE"),
}
"""The rules whose twins give their fields in any order, or leave some out."""

_ADDRESS = r"[\w.+'=#-]+@[\w.-]+"
_NAME_ENDS = r"(?!(?:and|or|if|as|when|once|unless|but|to|into|too|for|in|is|with|please)\b)"
_MEMBER = (
    r"https?:\/\/[^\s<>,]*[^\s<>,.;]|[a-z][a-z0-9]{0,19}:[0-9]{1,20}(?![\w.+'=#-]*@|\w)"
    rf"|(?<![\w.+'=#-])@[^\s@,;&<>?]+(?: {_NAME_ENDS}[^\s@,;&<>?:]+(?![^\s,;&?])){{0,3}}"
)
"""A forum's member: their profile's link, their id, or their name."""

_RESULTS = {"win": "win won victory", "draw": "draw drew tie tied", "loss": "loss lost lose defeat"}
_VALUES: dict[str, Callable[[str], Any]] = {
    "BATTLE": read_number,
    "NUMBER": read_number,
    "POINTS": read_number,
    "SIGNED": lambda text: -read_number(text) if text.startswith("-") else read_number(text),
    "RESULT": lambda word: next(result for result, words in _RESULTS.items() if word.lower() in words.split()),
    "SCORE": lambda text: tuple(map(int, re.findall(r"\d+", text))),
    "MARGIN": str.lower,
    "SLUG": str.lower,
    "WORD": str.lower,
    "TOPIC": str.lower,
    "ADDRESS": lambda text: _addresses_in(text)[0],
    "MORE_ADDRESSES": lambda text: _addresses_in(text),
    "DAY": read_day,
    "GAME_DAY": read_day,
}


def _addresses_in(text: str) -> tuple[str, ...]:
    """A name and a link keep their case."""
    found = re.findall(rf"{_MEMBER}|{_ADDRESS}", text, re.IGNORECASE)
    return tuple(dict.fromkeys(one if one.startswith("@") or "://" in one else one.lower() for one in found))


def match_order(line: str) -> tuple[type[Action], list[Any]] | None:
    """The action that a tidy line spells, with its fields. Raises Mistake for a date that cannot be read."""
    if not may_be_order(line):
        return None
    try:
        tree: Tree[Token] = grammar().parse(line)
    except UnexpectedInput:
        return None
    tokens: list[Any] = tree.children
    if tree.data in _FIELDS_BY_TERMINAL:
        by_type = {token.type: token for token in tokens if token}
        tokens = [by_type.get(kind) for kind in _FIELDS_BY_TERMINAL[tree.data]]
    return ACTIONS[tree.data], [token and _VALUES.get(token.type, str)(token) for token in tokens]


def may_be_order(text: str) -> bool:
    """Whether an order could begin with the first two words. It is many times quicker than a parse that fails."""
    word = first_word(text)
    return word in opening_words() and _followers(word).match(text, len(word)) is not None


@cache
def _followers(word: str) -> re.Pattern[str]:
    parser = grammar().parse_interactive(word)
    parser.exhaust_lexer()
    choices = parser.choices()  # type: ignore[no-untyped-call]
    patterns = [terminal.pattern.to_regexp() for terminal in grammar().terminals if terminal.name in choices]
    return re.compile("" if "$END" in choices else f" *(?:{'|'.join(patterns)})")


@cache
def grammar() -> Lark:
    """Building its tables takes longer than all the rest of a command, so they are kept between starts."""
    this_file = Path(__file__)
    sources = (this_file.with_name(f"{name}.lark") for name in ("common", *RULE_SETS))
    text = "\n".join(source.read_text(encoding="utf-8") for source in sources if source.is_file())
    made_from = f"{lark.__version__} {text} {this_file.read_text(encoding='utf-8')}"
    if (tables := compiled.cache.read("grammar", made_from)) is None:
        built = Lark(text.replace("{member}", _MEMBER), parser="lalr", start="order", edit_terminals=_as_keyword)
        built.save(saved := BytesIO(), exclude_options=["edit_terminals"])
        compiled.cache.write("grammar", made_from, tables := saved.getvalue())
    return Lark.load(BytesIO(tables))


@cache
def opening_words() -> frozenset[str]:
    """Every word that an order can begin with."""
    first = grammar().parse_interactive("").choices()  # type: ignore[no-untyped-call]
    patterns = (terminal.pattern for terminal in grammar().terminals if terminal.name in first)
    return frozenset(str(pattern.raw) for pattern in patterns)


def _as_keyword(terminal: TerminalDef) -> None:
    """Without the boundary, "move Alpha Toronto" would move to "ronto"."""
    word = terminal.pattern.value
    if isinstance(terminal.pattern, PatternStr) and word[0].isalpha():
        terminal.pattern = PatternRE(word.replace("'", "['’]") + r"(?![\w'’-])", ["i"], raw=word)
        terminal.priority = 2
