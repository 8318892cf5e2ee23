"""What fills each slot of a frame. A slot gives all that could be meant, the likeliest first, or nothing."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from engine.core.names import fold
from engine.core.options import Option, spell_name
from engine.node.state import NodeGame
from parser.english.courtesies import without_sentence_end
from parser.english.interpreter.cues import Cued
from parser.english.interpreter.meanings import Text, armies_in, battles_meant
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_NAME = re.compile(
    r"""(?ix)[ :]*(?: ["“]([^"”\n]{1,80})["”]
    | ((?:\b(?:St|Mt|Dr|Mr)\.|\b[^\W\d_]\.(?=[^\W\d_]\b)|[^\n.,;:!?()"“]){1,80}?)
      (?=\ *(?:[\n,;:!?(]|\.(?![^\W\d_]\.)|\ -
        |\b(?:please|thanks|instead|from\ now|now|as\ of|(?-i:and\ (?:I|(?!the)[a-z]+)))\b)))"""
)
_SMALL_IN_A_NAME = ("the", "of", "and", "de", "van", "von")
_LONGEST_NAME = 5
_TITLE = re.compile(r"""(?i)\b(?:called|titled|entitled)\ +["“]?([^\n:"”]{1,60}?)["”]?[.:]?(?:\n|:|$)""")
_AROUND_A_TOPIC = re.compile(r"\b(?:an?|the|works?|means?|do|does|exactly|again|please|here|in this campaign)\b")
_SWITCHES = {"on": "true", "yes": "true", "true": "true", "off": "false", "no": "false", "false": "false"}


@dataclass
class Filling:
    """One frame being filled in. It notes what its slots have taken, so that what is left over can be weighed."""

    cued: Cued
    text: Text
    situation: Situation
    options: list[Option]
    taken: list[Term] = field(default_factory=list)
    own_text_end: int = 0  # the writer's own name or lines run from the cue to here
    has_lines: bool = False
    is_doubtful: bool = False

    def values(self, slot: str) -> list[str]:
        return list(dict.fromkeys(map(str, _SLOTS[slot](self))))

    @property
    def cue_end(self) -> int:
        return self.cued.cue[-1].end

    def is_own_text(self, start: int) -> bool:
        return self.cue_end <= start < self.own_text_end

    def free(self, *senses: str) -> list[Term]:
        terms = [term for term in self.cued.whole.every(*senses) if term not in self.taken]
        return [term for term in terms if not self.is_own_text(term.start)]

    def take(self, terms: Iterable[Term]) -> list[Term]:
        self.taken += (terms := list(terms))
        return terms


def _names(*senses: str) -> Callable[[Filling], list[str]]:
    return lambda filling: [spell_name(name) for term in filling.take(filling.free(*senses)) for name in term.value]


def _values(sense: str) -> Callable[[Filling], list[object]]:
    """Of two, the later is the likelier: "1300, sorry, 1100". One that is set aside is not meant: "750, not 500"."""

    def values(filling: Filling) -> list[object]:
        terms = filling.take(one for one in filling.free(sense) if not one.is_neutral)
        return [term.value for term in reversed(terms) if not filling.cued.whole.denies(term)]

    return values


def _force(filling: Filling) -> list[str]:
    """By its name, or by its army's: "Cy's force"."""
    game = filling.situation.campaign.game
    if (named := _names("named_force")(filling)) or not isinstance(game, NodeGame):
        return named
    armies = armies_in(filling.take(filling.free("army")), filling.situation)
    return [spell_name(force.name) for army in armies for force in game.forces_of(army)]


def _army(filling: Filling, *, is_own_too: bool) -> list[str]:
    """The one in the cue, or else the first."""
    terms = [term for term in filling.free("army") if is_own_too or not term.means("me")]
    terms = [term for term in terms if term in filling.cued.cue] or terms
    return [spell_name(army) for army in armies_in(filling.take(terms[:1]), filling.situation)]


def _armies(filling: Filling) -> list[str]:
    terms = filling.take(filling.free("army"))
    armies = armies_in(terms, filling.situation)
    return [", ".join(map(spell_name, armies))] if len(armies) == len(terms) > 1 else []


def _own_force(filling: Filling) -> list[str]:
    terms = [term for term in filling.free("named_force", "named_fleet") if term.means("me")]
    if terms or filling.free("named_force", "named_fleet"):
        return [spell_name(name) for term in filling.take(terms[:1]) for name in term.value]
    offered = (one.fixed.get("force") or one.blank("force").values for one in filling.options)
    return [spell_name(str(name)) for names in offered for name in (names if isinstance(names, tuple) else [names])]


def _battle(filling: Filling) -> list[int]:
    filling.take(filling.free("battle_number"))
    offered = {option.battle for option in filling.options}
    battles = [battle for battle in filling.situation.campaign.battles.values() if battle.id in offered]
    return [battle.id for battle in battles_meant(filling.text, filling.situation, battles)]


def _settled(filling: Filling) -> list[int]:
    """With no number, only where the writer says that they are correcting, and no battle under way could be meant."""
    situation, text = filling.situation, filling.text
    filling.take(filling.free("battle_number"))
    named = [term.value for term in text.every("battle_number")] or list(filter(None, [situation.topic.battle]))
    if named:
        return [number for number in named if number not in situation.campaign.battles]
    armies = set(armies_in(text.every("army"), situation))
    may_be_open = any(armies <= set(battle.sides) for battle in situation.campaign.battles.values())
    is_correcting = bool(text.every("correction", "wrong", "correct", "amend"))
    return [one.battle for one in filling.options if one.battle and is_correcting and not may_be_open]


def _until(filling: Filling) -> list[object]:
    marks = filling.free("until")
    dates = [term for term in filling.free("date") if marks and term.start > marks[0].start]
    lengths = [] if dates else filling.free("days")
    start = next((term.value for term in filling.taken if term.means("date")), filling.situation.today)
    filling.take([*marks, *dates, *lengths] if dates or lengths else [])
    return [term.value for term in dates] + [start + timedelta(days=term.value) for term in lengths]


def _day(filling: Filling) -> list[object]:
    """A date that is no "until"."""
    limit = next((term.start for term in filling.free("until")), filling.cued.whole.end)
    return [term.value for term in reversed(filling.take(one for one in filling.free("date") if one.start < limit))]


def _setting_value(filling: Filling) -> list[object]:
    amounts = filling.take(filling.free("number", "days"))
    switches = [term for term in filling.cued.whole.terms if term.text in _SWITCHES]
    return [term.value for term in amounts] or [_SWITCHES[term.text] for term in filling.take(switches[-1:])]


def _name(filling: Filling) -> list[str]:
    """What follows the cue. With no capital and no quotation marks, it may be any words at all."""
    found = _NAME.match(filling.text.typed, filling.cue_end)
    words = (found[1] or found[2]).split() if found else []
    if not found or not 0 < len(words) <= _LONGEST_NAME:
        return []
    is_marked = bool(found[1]) or all(not word[0].islower() or word in _SMALL_IN_A_NAME for word in words)
    inside = [term for term in filling.cued.whole.terms if filling.cue_end <= term.start < found.end()]
    is_ordinary = any(term.means("date", "days", "later", "not") for term in inside) or all(
        term.senses and not term.value for term in inside
    )
    if (not is_marked and (is_ordinary or not filling.cued.is_plain)) or any(term.means("date") for term in inside):
        return []
    filling.own_text_end, filling.is_doubtful = (
        found.end(),
        not is_marked or any(term.means("referee") for term in inside),
    )
    has_full_stop = not found[1] and filling.text.typed.startswith(".", found.end())
    return [without_sentence_end(" ".join(words) + ".") if has_full_stop else " ".join(words)]


def _lines(filling: Filling) -> list[str]:
    """All behind the colon or the line of the cue, down to the signature."""
    typed = filling.text.typed
    opening = re.compile(r"[:\n]").search(typed, filling.cue_end)
    end = next((one.start for one in filling.text.clauses if one.is_signature and one.start > filling.cue_end), None)
    lines = typed[opening.end() : end].strip() if opening else ""
    if len(lines.split()) < 4:
        return []
    filling.own_text_end, filling.has_lines = end or len(typed), True
    return [lines]


def _write_up(filling: Filling) -> list[str]:
    """While the writer owes a result or an answer, their "battle report" is that."""
    me = filling.situation.me
    is_owing = me and any(one.report is None or one.awaits(me.name) for one in filling.situation.own_battles)
    return [] if is_owing else _lines(filling)


def _list(filling: Filling) -> list[str]:
    priced = [lines for lines in _lines(filling) if re.search(r"\d\d", lines)]
    return priced or [""] * filling.situation.has_attachments


def _title(filling: Filling) -> list[str]:
    me, typed = filling.situation.me, filling.text.typed
    found = _TITLE.search(typed, filling.cued.whole.start, typed.find("\n", filling.cue_end))
    return [found[1]] if found else [me.name] if me else []


def _units(filling: Filling) -> list[str]:
    """Those of the writer's units that are named behind the cue."""
    game, me = filling.situation.campaign.game, filling.situation.me
    if not isinstance(game, NodeGame) or me is None:
        return []
    typed = filling.text.typed[filling.cue_end :]
    names = dict.fromkeys(unit.name for force in game.forces_of(me.name) for unit in force.units.values())
    places = {name: typed.casefold().find(name.casefold()) for name in names}
    named = [name for name in names if places[name] >= 0]
    filling.own_text_end = filling.cue_end + max((places[name] + len(name) for name in named), default=0)
    is_excepting = any(term.start >= filling.cue_end for term in filling.text.every("not", "everything"))
    return ["\n".join(named)] if named and not is_excepting else []


def _rule(filling: Filling) -> list[str]:
    if filling.text.every("standings"):  # "what is the score?"
        return []
    said = " ".join(re.findall(r"\w+", fold(filling.text.typed[filling.cue_end : filling.cued.whole.end])))
    topic = _AROUND_A_TOPIC.sub("", said).split()
    if not 0 < len(topic) <= 3 or not filling.situation.is_rule(" ".join(topic)):
        return []
    filling.own_text_end = filling.cued.whole.end
    return [" ".join(["rule", *topic] if len(topic) > 2 else topic)]


_SLOTS: dict[str, Callable[[Filling], Iterable[object]]] = {
    "army": lambda filling: _army(filling, is_own_too=True),
    "rival": lambda filling: _army(filling, is_own_too=False),
    "armies": _armies,
    "force": _force,
    "own_force": _own_force,
    "node": _names("node"),
    **{sense: _values(sense) for sense in ("hex", "number", "address", "colour", "setting", "battle_number")},
    "value": _setting_value,
    "total": lambda filling: ["total" for _ in filling.take(filling.free("total")) if filling.situation.board],
    "battle": _battle,
    "settled": _settled,
    "offer": lambda filling: [option.fixed["offer"] for option in filling.options],
    "picture": lambda filling: [""] * filling.situation.has_pictures,
    "day": _day,
    "until": _until,
    "name": _name,
    "title": _title,
    "lines": _lines,
    "write_up": _write_up,
    "list": _list,
    "units": _units,
    "rule": _rule,
}
OWN_TEXT = ("name", "lines", "write_up", "list", "units", "rule")
"""These are filled first, since the names and amounts inside them are no part of the order."""
