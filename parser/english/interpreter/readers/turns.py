"""A turn's orders in a hex campaign: which words belong to each, and what they say of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import (
    Meaning,
    Text,
    armies_in,
    corrected,
    is_loose,
    term_before,
    with_fragments,
)
from parser.english.interpreter.readers.turn_orders import (
    Parts,
    Plan,
    aim_at_armies,
    amend_last_order,
    orders_for,
    plan_of,
)
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_GROUND = ("split", "embark", "land", "reinforce", "attack")
_KINDS = (*_GROUND, "move")  # where a word is several, the first counts
_VALUES = ("hex", "number", "everything", "half", "the_rest")
_DETAILS = listed(
    "points fleet named_fleet force place_word this_turn army correction otherwise amounting via there not"
)
_MOST_STRAYS = 8


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    if (plan := plan_of(situation)) is None:
        return
    for group in _groups(Text(text.typed, [part for clause in text.clauses for part in _at_each_verb(clause)])):
        if _is_meant(group) and (parts := _parts(group, text, plan)) and (orders := orders_for(parts, plan)):
            is_else = any(clause.has("otherwise") for clause in group) and orders[0].startswith("attack")
            first, *others = (f"else {order}" if is_else else order for order in orders)
            whole = [one for one in text.clauses if any(one.start <= part.start <= one.end for part in group)]
            is_doubtful, reads = (
                parts.is_doubtful or bool(others),
                ("hex", "number", "named", "this_turn", "ready", *_GROUND),
            )
            yield Meaning(first, whole, _slot(first, parts), "explicit", is_doubtful, others, reads)


def _slot(order: str, parts: Parts) -> str:
    """An army has one order of each kind in a turn, and so has each fleet."""
    verb = order.split()[0]
    return f"fleet {parts.fleets[0].name}" if verb in ("move", "land", "embark") else order if verb == "split" else verb


def _at_each_verb(clause: Clause) -> Iterator[Clause]:
    """Dictation has no commas: "land 3000 on F6 attack G6 with 1000"."""
    start = 0
    for place, term in enumerate(clause.terms):
        before, rest = clause.terms[start:place], clause.terms[place + 1 :]
        is_whole = any(one.means(*_KINDS, "fleet") for one in before) and any(one.means("hex") for one in before)
        is_verb = term.means(*_KINDS, "fleet") and not term.is_neutral
        if (
            is_whole
            and is_verb
            and not before[-1].means("from", "determiner", "to")
            and any(t.means("hex") for t in rest)
        ):
            yield replace(clause, terms=before, is_under_condition=not clause.asserts(before[-1]))
            start = place
    last = clause.terms[start:]
    yield replace(clause, terms=last, is_under_condition=not clause.asserts(last[0])) if start else clause


def _groups(text: Text) -> list[list[Clause]]:
    """An order that lacks its hex, as "split off 4000" does, takes the next one's: "and send them to E7"."""
    groups: list[list[Clause]] = []
    for group in with_fragments(text, (*_KINDS, "fleet", "named_fleet", "named"), _VALUES, _DETAILS):
        last = groups[-1] if groups else []
        is_unfinished = any(c.has("split") for c in last) and not any(c.has("hex") for c in last)
        is_bare_verb = bool(last) and not any(c.has(*_VALUES) or c.strays(*_KINDS, *_DETAILS) for c in last)
        has_own_verb = any(not term.means("move") for clause in group for term in clause.every(*_GROUND))
        if (is_unfinished or is_bare_verb) and not has_own_verb:
            last += group
        else:
            groups += _by_fragment(group)
    return groups


def _by_fragment(group: list[Clause]) -> list[list[Clause]]:
    """Verbless orders side by side: "E6 to F5, 500 from F6 to G7"."""
    groups = [group[:1]]
    for earlier, clause in pairwise(group):
        is_correction = clause.has("correction") or earlier.has("correction")
        if (
            (len(clause.every("hex")) > 1 or clause.has("fleet"))
            and any(one.has("hex") for one in groups[-1])
            and not is_correction
        ):
            groups.append([])
        groups[-1].append(clause)
    return groups


def _is_meant(group: list[Clause]) -> bool:
    if group[-1].is_question or any(not term.means("land") for clause in group for term in clause.every("drop")):
        return False
    for clause in group:
        for verb in clause.every(*_KINDS)[:1]:
            return clause.asserts(verb) and not clause.denies(verb) and not clause.is_of_someone_else(verb)
    return group[0].asserts(group[0].terms[-1]) and not group[0].is_of_someone_else(group[0].terms[-1])


def _parts(group: list[Clause], text: Text, plan: Plan) -> Parts | None:
    terms = [term for clause in group for term in clause.terms]
    parts = Parts(_verb(terms))
    name = _new_name(terms, text.typed) if parts.verb == "split" else []
    parts.name = text.typed[name[1].start : name[-1].end] if name else ""
    strays = [term for clause in group for term in clause.strays(*_KINDS, *_VALUES, *_DETAILS) if term not in name]
    (hexes, is_changed), (numbers, is_recounted) = corrected(group, "hex"), corrected(group, "number")
    numbers = [term for term in numbers if not term.is_neutral]
    _place_hexes(parts, group, hexes, plan)
    if parts.verb == "attack" and (parts.target is None or (parts.target in plan.held and parts.source is None)):
        aim_at_armies(parts, armies_in((term for term in terms if not term.means("me")), plan.situation), plan)
    parts.points = numbers[-1].value if numbers else None
    parts.share = 0.5 if _has(terms, "half") else 1 if _has(terms, "everything", "the_rest") else None
    parts.mentions_fleet = _has(terms, "fleet", "named_fleet")
    named = {name for term in terms if term.means("named_fleet") for name in term.value}
    fleets = [fleet for fleet in plan.fleets if fleet.name in named]
    parts.fleets = fleets or [fleet for fleet in plan.fleets if fleet.hex == parts.source] or list(plan.fleets)
    parts.is_doubtful |= is_changed or is_recounted or len(numbers) > 1 or len(hexes) > 2 or _has(terms, "the_rest")
    parts.is_doubtful |= any(
        term.means(*_KINDS) and term.text.endswith("ed") and term.text != "proceed" for term in terms
    )
    expected = (*_KINDS, *_VALUES, *_DETAILS)
    parts.is_doubtful |= is_loose(group, *expected, spare=len(name) + (4 if parts.verb and hexes else 0))
    is_directed = len(strays) < 2 and any(term.text in ("to", "->", "into", "onto", "on") for term in terms)
    if (
        parts.source and not parts.target and parts.verb in ("move", "attack", "reinforce")
    ):  # "G7 is thin: send it 600 from F6"
        earlier = [term.value for term in text.every("hex") if term.start < group[0].start]
        parts.target, parts.is_doubtful = next(reversed(earlier), None), True
    if len(strays) > _MOST_STRAYS:
        return None
    if (hexes or parts.target) and (
        parts.verb or parts.mentions_fleet or len(hexes) == 2 or parts.points or is_directed
    ):
        return parts
    if not strays and parts.verb in ("split", "land") and (parts.points or parts.share):
        return parts
    return amend_last_order(parts, plan) if len(strays) < 2 else None


def _has(terms: list[Term], *senses: str) -> bool:
    return any(term.means(*senses) for term in terms)


def _verb(terms: list[Term]) -> str | None:
    verbs = [term for term in terms if term.means(*_KINDS)]
    senses = {sense for verb in verbs if not verb.is_neutral or len(verbs) == 1 for sense in verb.senses}
    if (
        "down" in {term.text for term in terms}
        and "from" not in {term.text for term in terms}
        and _has(terms, "number")
    ):
        senses.add("land")
    return next((kind for kind in _KINDS if kind in senses), None)


def _new_name(terms: list[Term], typed: str) -> list[Term]:
    """The word that announces it, and its own words."""
    labels = [place for place, term in enumerate(terms) if term.means("named") or term.text.endswith("new fleet")]
    for place in labels:
        name = [terms[place]]
        for term in dropwhile(lambda one: one.text == ":" or one.means("named"), terms[place + 1 :]):
            is_end = term.means("to", "from", "with", "hex", "number", "conjunction", "move", "split")
            if (is_end and not name[1:]) or (
                name[1:] and (is_end or term.text == ":" or typed[name[-1].end : term.start] not in (" ", ""))
            ):
                break
            name.append(term)
        if name[1:] and not all(term.is_neutral or term.means("named") for term in name[1:]):
            return name
    return []


def _place_hexes(parts: Parts, group: Sequence[Clause], hexes: list[Term], plan: Plan) -> None:
    unplaced = []
    for term in hexes:
        word = term_before(group, term) or term
        is_where_it_is = (
            word.text in ("in", "at", "on") and term is hexes[0] and len(hexes) > 1 and parts.verb != "land"
        )
        is_where_it_is &= word.text != "on" or parts.verb != "attack"
        is_own = term.value in plan.held and (
            word.means("with") or (word.text in ("in", "at") and parts.target is not None)
        )
        if word.means("from") or is_own:
            parts.source = term.value
        elif word.means("attack", "reinforce") or (word.means("to") and not is_where_it_is):
            parts.source, parts.target = parts.source or parts.target, term.value
        else:
            unplaced.append(term.value)
    for name in reversed(unplaced):
        if parts.target is None:
            parts.target = name
        elif parts.source is None:
            parts.source = name
    if not hexes and any(clause.has("there") for clause in group):
        parts.target = plan.last_hex
    if parts.source is None and any(term.text == "from there" for clause in group for term in clause.terms):
        parts.source = plan.last_hex
    plan.last_hex = parts.target or plan.last_hex
