"""Moving and deploying in a node campaign, and a faction's deeds."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.core.options import spell_name
from engine.node.node_map import NodeMap
from engine.node.setup import NodeSetup
from engine.node.state import Force, NodeGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import (
    Meaning,
    Text,
    corrected,
    is_loose,
    term_before,
    with_fragments,
)
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_VERBS = ("move", "attack", "deploy")
_VALUES = ("node", "named_force")
_DETAILS = ("via", "force", "place_word", "correction", "not", "there", "army", "yes", "this_turn", "until")
_MOST_STRAYS = 7


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    game, setup = situation.campaign.game, situation.campaign.setup
    if not (isinstance(game, NodeGame) and isinstance(setup, NodeSetup) and situation.me):
        return
    forces, node_map = game.forces_of(situation.me.name), setup.node_map
    at = {force.name: force.node for force in forces}
    groups = [one for group in with_fragments(text, _VERBS, _VALUES, _DETAILS) for one in _by_force(group)]
    for group in _joined(groups, text):
        if forces and (meaning := _march(group, text, situation, forces, node_map, at)):
            yield meaning
    yield from _deeds(text, situation)


def _by_force(group: list[Clause]) -> list[list[Clause]]:
    """A clause with a force and a node of its own is another march: "First Spear to Ford, Second Spear to Oris"."""
    groups: list[list[Clause]] = [[]]
    for clause in group:
        if _is_a_march(clause.terms) and _is_a_march([term for one in groups[-1] for term in one.terms]):
            groups.append([])
        groups[-1].append(clause)
    return groups


def _is_a_march(terms: list[Term]) -> bool:
    return _names_force(terms) and any(term.means("node") for term in terms)


def _joined(groups: list[list[Clause]], text: Text) -> Iterator[list[Clause]]:
    """ "March to the Ford, and from there attack Oris" is one route, and so is "Not Oris, Karsk. Go there"."""
    joined: list[Clause] = []
    for group in groups:
        has_own_force = any(term.means("me") for clause in group for term in clause.every("named_force"))
        is_next = joined and all(
            not c.strays("correction", "not") for c in text.clauses if joined[-1].end < c.start < group[0].start
        )
        has_node, had_node = (any(clause.has("node") for clause in one) for one in (group, joined))
        if is_next and _is_meant(joined) and _is_meant(group) and (not has_own_force or not has_node or not had_node):
            joined += [c for c in text.clauses if joined[-1].end < c.start < group[0].start] + group
        else:
            yield from [joined] * bool(joined)
            joined = list(group)
    yield from [joined] * bool(joined)


def _is_meant(group: Sequence[Clause]) -> bool:
    """Asserted, and of the writer's own force."""
    for clause in group:
        for verb in clause.every(*_VERBS)[:1] or clause.every("node")[:1]:
            is_denied = verb.means(*_VERBS) and clause.denies(verb)
            if not clause.asserts(verb) or is_denied or clause.is_of_someone_else(verb):
                return False
    return True


def _march(
    group: list[Clause],
    text: Text,
    situation: Situation,
    forces: list[Force],
    node_map: NodeMap,
    at: dict[str, str | None],
) -> Meaning | None:
    terms = [term for clause in group for term in clause.terms]
    strays = [term for clause in group for term in clause.strays(*_VERBS, *_VALUES, *_DETAILS, "date")]
    nodes, is_changed = corrected(group, "node")
    has_verb = any(term.means(*_VERBS) for term in terms)
    is_directed = any(
        (word := term_before(group, node)) and (word.means("to", "until") or word.text == ":") for node in nodes
    )
    is_alone = not strays and all(
        not clause.strays() or clause.is_signature for clause in text.clauses if clause not in group
    )
    is_afterthought = not strays and any(term.start < group[0].start for term in text.every("correction"))
    if (
        not nodes
        or not _is_meant(group)
        or len(strays) > _MOST_STRAYS
        or not (has_verb or is_directed or is_alone or is_afterthought or _names_force(terms))
    ):
        return None
    if not has_verb and strays and not any(term.means("named_force", "force") for term in terms):
        return None
    route, starts = _route(group, nodes)
    named = [name for term in terms if term.means("named_force") and term.means("me") for name in term.value]
    fitting = (
        [f for f in forces if f.name in named]
        or [f for f in forces if at[f.name] in starts]
        or _able(forces, route, terms, situation, at)
    )
    route = [node for place, node in enumerate(route) if place or node != at[fitting[0].name] or len(route) == 1]
    if not route or (route == [at[fitting[0].name]] and (strays or not has_verb)):
        return None
    orders = [_order(force, at[force.name], route, node_map) for force in fitting]
    is_given = has_verb or is_directed or bool(named)
    is_doubtful = is_changed or not (is_given or is_alone) or len(fitting) > 1 or orders[0][1]
    is_doubtful |= is_loose(group, *_VERBS, *_VALUES, *_DETAILS, spare=4 if named or (has_verb and is_directed) else 0)
    is_doubtful |= any(len(node.value) > 1 for node in nodes) or (bool(starts) and at[fitting[0].name] not in starts)
    is_doubtful |= any(term.means(*_VERBS) and term.text.endswith("ed") and term.text != "proceed" for term in terms)
    is_doubtful |= not (has_verb or is_directed or is_alone) or any(
        term.text in ("at", "in", "is") for term in terms if not has_verb
    )
    if any(term.means(*_VERBS) and term.text.endswith("ed") for term in terms) and is_loose(
        group, *_VERBS, *_VALUES, *_DETAILS, spare=2
    ):
        return None  # a story
    day = next((term.value for term in terms if term.means("date") and term.value > situation.today), None)
    prefix = f"on {day}: " if day else ""
    meaning = Meaning(
        prefix + orders[0][0], group, f"march {fitting[0].name}", "explicit", is_doubtful or bool(day), reads=("node",)
    )
    meaning.others = [prefix + order for order, _ in orders[1:]]
    return meaning


def _names_force(terms: list[Term]) -> bool:
    return any(term.means("named_force") and term.means("me") for term in terms)


def _route(group: list[Clause], nodes: list[Term]) -> tuple[list[str], list[str]]:
    """The nodes in the order of marching, and any that is given as the start."""
    route: list[str] = []
    starts: list[str] = []
    via_at: int | None = None
    for node in nodes:
        word = term_before(group, node)
        if word is not None and word.means("from") and not route[1:]:
            starts.append(node.value[0])
        elif (
            route
            and word is not None
            and (word.means("via") or (via_at is not None and not word.means("to") and word.text == "and"))
        ):
            via_at = len(route) - 1 if via_at is None else via_at + 1
            route.insert(via_at, node.value[0])
        else:
            route.append(node.value[0])
            via_at = None
    return [node for place, node in enumerate(route) if node not in route[place + 1 : place + 2]], starts


def _able(
    forces: list[Force], route: list[str], terms: list[Term], situation: Situation, at: dict[str, str | None]
) -> list[Force]:
    """The forces that could take the first step, or else all that could be meant."""
    titles = ("deploy",) if any(term.text.startswith("deploy") for term in terms) else ("move", "deploy")
    for title in titles:
        options = [o for o in situation.options.of(title) if route and (route[0] in o.blanks[0].values)]
        if able := [force for force in forces if any(force.name in option.fixed.values() for option in options)]:
            return able
    return [force for force in forces if (at[force.name] is None) == (titles == ("deploy",))] or forces


def _order(force: Force, here: str | None, route: list[str], node_map: NodeMap) -> tuple[str, bool]:
    """Also whether steps had to be filled in."""
    if here is None:
        return f"deploy {spell_name(force.name)} to {spell_name(route[0])}", len(route) > 1
    whole: list[str] = []
    for start, end in pairwise([here, *route]):
        whole += [end] if end in node_map.neighbours(start) else node_map.routes_from(start).get(end) or [end]
    return f"move {spell_name(force.name)} to {', '.join(map(spell_name, whole))}", whole != route


def _deeds(text: Text, situation: Situation) -> Iterator[Meaning]:
    for clause in text.clauses:
        for deed in clause.affirmed("deed"):
            named = {name for term in clause.every("named_force") for name in term.value}
            options = [o for o in situation.options.of("perform") if deed.value[0] in o.blank("deed").values]
            orders = [o.fill(deed=deed.value[0]) for o in options if not named or o.fixed["force"] in named]
            if orders:
                is_doubtful = len(orders) > 1 or is_loose([clause], "deed", "perform", "named_force", "force", "node")
                yield Meaning(orders[0], [clause], "deed", "anchored", is_doubtful, orders[1:])
