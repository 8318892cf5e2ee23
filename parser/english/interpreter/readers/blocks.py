"""Orders that carry the writer's own lines: rosters, and words for other people."""

import re
from collections.abc import Iterator

from engine.core.names import fold
from engine.core.options import spell_name
from engine.node.state import NodeGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, armies_in
from parser.english.interpreter.situation import Situation

_PRICED = re.compile(r"(?i)[^\W\d].*\d{2,4} ?(?:pts?|points?)?\W{0,3}$|\d ?(?:pts?|points?)\b")
_NAME_BEHIND = re.compile(
    r"(?i)[\s:,-]*(?:(?:is|please|it['’]?s|to be|which is)\b[\s:,]*)*"
    r"(?:(?:called|named|name is|name)\b[\s:]*)?[\"“']?([^\n.:,!(\"”]+)"
)
_UNIT_INLINE = re.compile(r"(?i)(?:an? |the |some )?(.+?)\s+(?:to|into)\s*(?:the |my )?$")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    for clause in text.clauses:
        yield from _message(clause, text, situation)
        if isinstance(situation.campaign.game, NodeGame) and situation.me:
            yield from _roster(clause, text, situation, situation.campaign.game)


def _list_below(clause: Clause, text: Text) -> tuple[str, list[Clause]]:
    """The lines under a clause, down to the last that has a price."""
    start = text.typed.find("\n", clause.end)
    lines = list(re.finditer(r"[^\n]+", text.typed[start:])) if start >= 0 else []
    priced = [line for line in lines if _PRICED.search(line[0][-200:]) and len(line[0].split()) < 12]
    end = start + priced[-1].end() if priced else start
    return text.typed[start:end].strip("\n"), [one for one in text.clauses if start <= one.start < end]


def _roster(clause: Clause, text: Text, situation: Situation, game: NodeGame) -> Iterator[Meaning]:
    assert situation.me is not None
    own = game.forces_of(situation.me.name)
    named = [name for term in clause.every("named_force") if term.means("me") for name in term.value]
    force = named[0] if named else own[0].name if len(own) == 1 else None
    line = [
        one
        for one in text.clauses
        if "\n" not in text.typed[min(one.start, clause.start) : max(one.start, clause.start)]
    ]
    if openers := clause.affirmed("new_force"):
        units, below = _list_below(clause, text)
        labels = [
            term for one in line for term in one.every("named") if term.start >= openers[0].end and term.text != "as"
        ]
        name = _NAME_BEHIND.match(text.typed, labels[0].end if labels else openers[0].end)
        if name and not named and (units or situation.has_attachments):
            typed = re.sub(r"(?i)\s+(?:please|with|as follows|list below|below|attached|and)\b.*", "", name[1]).strip()
            is_doubtful = clause.is_hedged or not (
                typed[0].isupper() and len(typed.split()) <= 4 and typed == name[1].strip()
            )
            yield Meaning(
                f"create force {typed}\n{units}\nend",
                [*line, *below],
                "new force",
                "anchored",
                is_doubtful,
                owns_clauses=True,
            )
    elif verbs := clause.affirmed("add_unit"):
        target = next((term for one in line for term in one.every("named_force") if term.means("me")), None)
        units, below = _list_below(clause, text)
        inline = _UNIT_INLINE.fullmatch(text.typed[verbs[0].end : target.start].strip()) if target else None
        if inline and _PRICED.search(inline[1]):
            units, below = inline[1], []
        if units and (force := target.value[0] if target else force):
            yield Meaning(
                f"add to {force}\n{units}\nend",
                [*line, *below],
                "new units",
                "anchored",
                clause.is_hedged or not below,
                owns_clauses=True,
            )
    elif force and clause.affirmed("remove_unit"):
        said = fold(text.of([clause]))
        numbers = [number for number, unit in game.forces[force].units.items() if fold(unit.name) in said]
        if orders := [f"retire {number} from {spell_name(force)}" for number in numbers]:
            yield Meaning(orders[0], [clause], "unit", "anchored", True, orders[1:])
    elif named and clause.affirmed("copy") and (labels := clause.every("named")):
        name = _NAME_BEHIND.match(text.typed, labels[-1].end)
        for typed in name.groups() if name else ():
            yield Meaning(
                f"copy force {spell_name(named[0])} as {typed.strip()}", [clause], "new force", "anchored", True
            )


def _message(clause: Clause, text: Text, situation: Situation) -> Iterator[Meaning]:
    """ "Tell Bob that…" is asked about, since the words are then out of the writer's hands."""
    verbs = [
        term
        for term in clause.every("tell")
        if not clause.denies(term) and all(t.is_neutral or t.means("permission") for t in clause.before(term))
    ]
    listener = next(iter(clause.after(verbs[0])), None) if verbs else None
    if listener is None or listener.means("me", "referee") or clause.is_future(verbs[0]):
        return
    armies = armies_in([listener], situation)
    is_to_all = listener.means("everyone") or verbs[0].text.startswith("announce")
    start = listener.end if armies or listener.means("everyone") else verbs[0].end
    words = re.sub(r"(?i)^[\s:,-]*(?:that |know that |know )?", "", text.typed[start:]).strip()
    if words and (armies or is_to_all):
        openings = [f"say to {army}" for army in armies] or ["announce" if situation.is_referee else "say to all"]
        orders = [f"{opening}\n{words}\nend" for opening in openings]
        rest = [one for one in text.clauses if one.start >= clause.start]
        yield Meaning(orders[0], rest, "words", "anchored", True, orders[1:], owns_clauses=True)
