"""A turn's orders in a hex campaign. What kind of order it is follows from the verb and from the ground."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from engine.core.options import spell_name
from engine.core.orders.sealed import sealed_by
from engine.hex.board import Board
from engine.hex.setup import HexSetup
from engine.hex.state import Fleet, HexGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, corrected, term_before, with_fragments
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_KINDS = ("split", "embark", "land", "reinforce", "attack", "move")  # where a word is several, the first counts
_AMOUNTS = ("number", "everything", "half", "the_rest")
_VALUES = ("hex", *_AMOUNTS)
_DETAILS = (
    "points",
    "fleet",
    "named_fleet",
    "force",
    "place_word",
    "this_turn",
    "army",
    "correction",
    "otherwise",
    "amounting",
    "via",
    "there",
)
_MOST_STRAYS = 5


@dataclass
class _Plan:
    """The army's ground and fleets, as the orders so far would leave them."""

    situation: Situation
    game: HexGame
    setup: HexSetup
    board: Board
    fleets: list[Fleet]
    held: dict[str, int]
    last_hex: str | None = None


@dataclass
class _Parts:
    verb: str | None
    source: str | None = None
    target: str | None = None
    points: int | None = None
    share: float | None = None  # of whatever there is
    fleets: list[Fleet] = field(default_factory=list)
    mentions_fleet: bool = False
    name: str = ""
    is_doubtful: bool = False

    def amount(self, available: int) -> int:
        self.is_doubtful |= self.points is None and self.share != 1
        return self.points or int(available * (self.share or 1))


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    game, board, me = situation.campaign.game, situation.board, situation.me
    if not (isinstance(game, HexGame) and board and me and game.step in ("orders", "reinforce")):
        return
    setup = situation.campaign.setup
    assert isinstance(setup, HexSetup)
    plan = _Plan(situation, game, setup, board, game.fleets_of(me.name), game.garrisons_of(me.name))
    for sealed in sealed_by(situation.campaign, me.name):
        if landing := re.fullmatch(r"land (\d+) .* ([A-Z]+\d+)", sealed.text):
            plan.held[landing[2]] = plan.held.get(landing[2], 0) + int(landing[1])
    for group in _groups(Text(text.typed, [part for clause in text.clauses for part in _at_each_verb(clause)])):
        if (parts := _parts(group, text, plan)) and (orders := _orders(parts, plan)):
            is_else = any(clause.has("otherwise") for clause in group) and orders[0].startswith("attack")
            orders = [f"else {order}" if is_else else order for order in orders]
            whole = [c for c in text.clauses if any(c.start <= part.start <= c.end for part in group)]
            subject = "else" if is_else else _slot(orders[0], parts)
            is_doubtful = parts.is_doubtful or len(orders) > 1
            yield Meaning(
                orders[0], whole, subject, "anchored", is_doubtful, orders[1:], reads=("hex", "number", *_KINDS[:-1])
            )


def _slot(order: str, parts: _Parts) -> str:
    verb = order.split()[0]
    return f"fleet {parts.fleets[0].name}" if verb in ("move", "land", "embark") else order if verb == "split" else verb


def _at_each_verb(clause: Clause) -> Iterator[Clause]:
    """Dictation has no commas: "land 3000 on F6 attack G6 with 1000"."""
    start = 0
    for place, term in enumerate(clause.terms):
        before, rest = clause.terms[start:place], clause.terms[place + 1 :]
        is_new_order = (
            term.means(*_KINDS[:-1], "fleet")
            and not term.is_neutral
            and not before[-1].means("from", "determiner", "to")
            if before
            else False
        )
        if (
            is_new_order
            and any(t.means(*_KINDS, "fleet") for t in before)
            and any(t.means("hex") for t in before)
            and any(t.means("hex") for t in rest)
        ):
            yield replace(clause, terms=before, is_under_condition=not clause.asserts(before[-1]))
            start = place
    yield (
        replace(clause, terms=clause.terms[start:], is_under_condition=not clause.asserts(clause.terms[start]))
        if start
        else clause
    )


def _groups(text: Text) -> list[list[Clause]]:
    """An order that lacks its hex, as "split off 4000" does, takes the next one's: "and send them to E7"."""
    groups: list[list[Clause]] = []
    for group in with_fragments(text, (*_KINDS, "fleet", "named_fleet"), _VALUES, (*_DETAILS, "not")):
        last = groups[-1] if groups else []
        is_unfinished = any(c.has("split") for c in last) and not any(c.has("hex") for c in last)
        is_bare_verb = bool(last) and not any(c.has(*_VALUES) or c.strays(*_KINDS, *_DETAILS) for c in last)
        if (is_unfinished or is_bare_verb) and not any(
            term.means(*_KINDS[:-1]) and not term.means("move") for c in group for term in c.terms
        ):
            last += group
        else:
            groups += _by_fragment(group)
    return groups


def _by_fragment(group: list[Clause]) -> list[list[Clause]]:
    """Verbless orders side by side: "E6 to F5, 500 from F6 to G7"."""
    groups: list[list[Clause]] = [[]]
    for clause in group:
        hexes = sum(len(one.every("hex")) for one in groups[-1])
        if (
            hexes
            and len(clause.every("hex")) > 1
            and not any(one.has("correction") for one in (clause, groups[-1][-1]))
        ):
            groups.append([])
        groups[-1].append(clause)
    return groups


def _parts(group: list[Clause], text: Text, plan: _Plan) -> _Parts | None:
    terms = [term for clause in group for term in clause.terms]
    verbs = [(clause, term) for clause in group for term in clause.every(*_KINDS)]
    clause, head = verbs[0] if verbs else (group[0], group[0].terms[-1])
    subject = [term for term in clause.before(head) if term.means("me", "them", "third_party")][-1:] if verbs else []
    if (
        not clause.asserts(head)
        or (verbs and clause.denies(head))
        or any(not term.means("me") for term in subject)
        or group[-1].is_question
    ):
        return None
    senses = {sense for _, verb in verbs if not verb.is_neutral or len(verbs) == 1 for sense in verb.senses}
    if any(term.text == "put" for term in terms) and any(term.text == "down" for term in terms):
        senses.add("land")
    parts = _Parts(next((kind for kind in _KINDS if kind in senses), None))
    name_terms = _new_name(terms) if parts.verb == "split" else []
    parts.name = text.typed[name_terms[1].start : name_terms[-1].end] if name_terms else ""
    strays = [t for one in group for t in one.strays(*_KINDS, *_VALUES, *_DETAILS, "not") if t not in name_terms]
    if len(strays) > _MOST_STRAYS or any(term.means("drop") and not term.means("land") for term in terms):
        return None
    (hexes, is_changed), (numbers, is_recounted) = corrected(group, "hex"), corrected(group, "number")
    numbers = [term for term in numbers if not term.is_neutral]
    _place_hexes(parts, group, hexes, plan)
    parts.points = numbers[-1].value if numbers else None
    parts.share = (
        0.5
        if any(t.means("half") for t in terms)
        else 1
        if any(t.means("everything", "the_rest") for t in terms)
        else None
    )
    named = {name for term in terms if term.means("named_fleet") for name in term.value}
    parts.mentions_fleet = any(term.means("fleet", "named_fleet") for term in terms)
    parts.fleets = (
        [f for f in plan.fleets if f.name in named]
        or [f for f in plan.fleets if f.hex == parts.source]
        or list(plan.fleets)
    )
    parts.is_doubtful |= bool(strays) or is_changed or is_recounted or len(numbers) > 1 or len(hexes) > 2
    parts.is_doubtful |= any(one.is_hedged for one in group) or any(verb.text.endswith("ed") for _, verb in verbs)
    parts.is_doubtful |= any(term.means("the_rest") for term in terms)
    if parts.verb is None and not (parts.mentions_fleet or len(hexes) == 2 or (hexes and parts.points)):
        return (
            _amended(parts, group, plan)
            if not strays
            else (
                parts
                if hexes
                and any(t.means("to") for t in terms)
                and plan.board.places.get(hexes[0].value)
                and not plan.board.is_planet(hexes[0].value)
                else None
            )
        )
    return (
        parts
        if hexes or (parts.verb in ("split", "land") and (parts.points or parts.share) and not strays)
        else _amended(parts, group, plan)
        if not strays
        else None
    )


def _amended(parts: _Parts, group: list[Clause], plan: _Plan) -> _Parts | None:
    """ "Make it 1300" changes the last order that was sealed."""
    assert plan.situation.me is not None
    for sealed in reversed(sealed_by(plan.situation.campaign, plan.situation.me.name)):
        stored = sealed.action
        if parts.points and "points" in stored and parts.verb in (None, "move", stored["type"].lower()):
            parts.verb, parts.is_doubtful = stored["type"].lower(), True
            parts.source, parts.target = stored.get("source"), stored.get("target") or stored.get("hex")
            return parts
    return None


def _new_name(terms: list[Term]) -> list[Term]:
    """The word that announces it, and its own words."""
    start = next(
        (
            place
            for place, term in enumerate(terms)
            if term.means("named") and not any(t.means("split") for t in terms[place + 1 : place + 3])
        ),
        len(terms),
    )
    name = terms[start : start + 1]
    for term, earlier in zip(terms[start + 1 :], terms[start:], strict=False):
        if name[1:] and (
            term.means("to", "from", "with", "hex", "conjunction", "move") or term.start - earlier.end > 1
        ):
            break
        name.append(term)
    return name if len(name) > 1 else []


def _place_hexes(parts: _Parts, group: Sequence[Clause], hexes: list[Term], plan: _Plan) -> None:
    unplaced = []
    for term in hexes:
        word = term_before(group, term)
        if (word is not None and word.means("from")) or (
            word is not None and word.means("with") and term.value in plan.held
        ):
            parts.source = term.value
        elif word is not None and (
            word.means("attack", "reinforce")
            or (
                word.means("to")
                and not (
                    word.text in ("in", "at", "on") and term is hexes[0] and len(hexes) > 1 and parts.verb != "land"
                )
            )
        ):
            parts.source, parts.target = parts.source or parts.target, term.value
        else:
            unplaced.append(term.value)
    for name in reversed(unplaced):
        if parts.target is None:
            parts.target = name
        elif parts.source is None:
            parts.source = name
    if not hexes and plan.last_hex and any(clause.has("there") for clause in group):
        parts.target = plan.last_hex
    if parts.source is None and any(term.text == "from there" for clause in group for term in clause.terms):
        parts.source = plan.last_hex
    plan.last_hex = parts.target or plan.last_hex


def _orders(parts: _Parts, plan: _Plan) -> list[str]:
    """The likeliest first."""
    board, target = plan.board, parts.target
    if parts.verb == "split":
        return _split(parts, plan)
    if parts.verb == "embark":
        source = parts.source or target
        points = parts.amount(plan.held.get(source or "", 0))
        return (
            [f"embark {points} from {source} on {spell_name(f.name)}" for f in _beside(parts, source, plan)]
            if source
            else []
        )
    if target is None:
        targets = (
            [name for fleet in parts.fleets[:1] for name in board.planets_beside(fleet.hex)]
            if parts.verb == "land"
            else []
        )
        return [
            f"land {parts.amount(parts.fleets[0].points)} from {spell_name(parts.fleets[0].name)} on {name}"
            for name in targets
        ]
    if target not in board.places or not board.is_planet(target):
        parts.is_doubtful |= parts.verb not in ("move", None) or parts.points is not None
        speed = plan.setup.settings.fleet_speed
        parts.fleets = [f for f in parts.fleets if target in board.within_flight(f.hex, speed)] or parts.fleets[:1]
        return [f"move {spell_name(fleet.name)} to {target}" for fleet in parts.fleets]
    sources = [parts.source] if parts.source else [name for name in board.planets_beside(target) if name in plan.held]
    is_from_space = parts.source in {fleet.hex for fleet in plan.fleets} or (parts.mentions_fleet and not parts.source)
    is_beside_fleet = any(target in board.planets_beside(fleet.hex) for fleet in parts.fleets)
    if (
        (parts.verb == "land" and parts.source not in plan.held)
        or is_from_space
        or (is_beside_fleet and not parts.source and (not sources or parts.verb in ("move", None)))
    ):
        parts.is_doubtful |= parts.verb != "land" and not is_from_space
        return _land(parts, target, plan)
    return _over_ground(parts, target, sources or list(plan.held)[:1], plan)


def _beside(parts: _Parts, place: str | None, plan: _Plan) -> list[Fleet]:
    parts.fleets = [fleet for fleet in parts.fleets if place in plan.board.planets_beside(fleet.hex)] or parts.fleets[
        :1
    ]
    return parts.fleets


def _land(parts: _Parts, target: str, plan: _Plan) -> list[str]:
    orders = [
        f"land {parts.amount(f.points)} from {spell_name(f.name)} on {target}" for f in _beside(parts, target, plan)
    ]
    for fleet in parts.fleets[:1]:
        plan.held[target] = plan.held.get(target, 0) + parts.amount(fleet.points)
    return orders


def _over_ground(parts: _Parts, target: str, sources: list[str], plan: _Plan) -> list[str]:
    is_enemy = plan.game.owner_of(target) is not None and target not in plan.held
    verb = parts.verb if parts.verb in ("attack", "reinforce") else "attack" if is_enemy else "reinforce"
    if verb == "attack" and target in plan.held:
        verb, parts.is_doubtful = "reinforce", True
    parts.is_doubtful |= parts.verb is None and not is_enemy and target not in plan.held
    most = plan.setup.settings.max_battle_points if verb == "attack" else 10**9
    sources = [name for name in sources if plan.held.get(name, 0) >= (parts.points or 0)] or sources[:1]
    sources.sort(key=lambda name: -plan.held.get(name, 0))
    return [f"{verb} {target} from {name} with {parts.amount(min(plan.held.get(name, 0), most))}" for name in sources]


def _split(parts: _Parts, plan: _Plan) -> list[str]:
    offered = plan.situation.options.of("split")
    name = parts.name or (str(offered[0].blank("name").example) if offered else "Outriders")
    flight = f" to {parts.target}" if parts.target else ""
    parts.share = parts.share or 0.5
    return [f"split {parts.amount(f.points)} from {spell_name(f.name)} as {name}{flight}" for f in parts.fleets]
