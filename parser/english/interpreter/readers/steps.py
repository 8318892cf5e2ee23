"""The rest of a hex turn: being ready, answering an attack, and taking sealed orders back."""

from collections.abc import Iterator

from engine.core.options import Option
from engine.core.orders.sealed import sealed_by
from engine.hex.state import HexGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, corrected, is_loose, term_before, with_fragments
from parser.english.interpreter.situation import Situation

_READY = ("ready", "idle", "this_turn", "orders", "pending", "yes", "fleet", "force", "everything", "not", "status")
_ANSWERING = (
    "stand",
    "withdraw",
    "move",
    "hex",
    "number",
    "points",
    "everything",
    "force",
    "place_word",
    "correction",
    "army",
    "not",
    "game",
    "yes",
)
_DROPPING = (
    "drop",
    "orders",
    "pending",
    "everything",
    "order_number",
    "hex",
    "attack",
    "land",
    "move",
    "reinforce",
    "split",
    "fleet",
    "this_turn",
    "correction",
    "number",
)
_SEALED_AS = {"attack": "Attack", "land": "Land", "reinforce": "Reinforce", "split": "Split", "fleet": "Move"}


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    game = situation.campaign.game
    if situation.me is None:
        return
    yield from _drop(text, situation)
    if isinstance(game, HexGame) and game.step in ("orders", "reinforce"):
        yield from _ready(text)
    elif isinstance(game, HexGame) and game.step == "answers":
        yield from _answers(text, situation)


def _ready(text: Text) -> Iterator[Meaning]:
    for clause in text.clauses:
        if clause.affirmed("unready"):
            yield Meaning("unready", [clause], "ready", is_doubtful=is_loose([clause], "unready", *_READY))
        words = [
            t
            for t in clause.every("ready", "idle")
            if (clause.asserts(t) and not clause.denies(t) and not clause.is_future(t))
            or (t.means("idle") and clause.affirmed("idle"))
        ]
        is_last_word = (
            bool(words) and words[-1] is clause.terms[-1] and words[-1].text in ("ready", "done") and clause.has("hex")
        )
        strays = clause.strays(*_READY)
        has_other_subject = bool(words) and any(
            t.means("third_party") or t.means("them") for t in clause.before(words[0])
        )
        if words and not has_other_subject and (is_last_word or (len(strays) <= 1 and not clause.has("hex", "date"))):
            is_doubtful = clause.is_hedged or (bool(strays) and not is_last_word)
            is_plain = (
                any(word.text.startswith("ready") for word in words) or len(clause.terms) > 1 or " " in words[0].text
            )
            yield Meaning(
                "ready", [clause], "ready", "plain" if is_plain else "bare", is_doubtful, reads=("hex", "number")
            )


def _answers(text: Text, situation: Situation) -> Iterator[Meaning]:
    stands, retreats = situation.options.of("stand"), situation.options.of("withdraw")
    attacked = list(dict.fromkeys(str(option.fixed["hex"]) for option in (*stands, *retreats)))
    for group in with_fragments(
        text, ("stand", "withdraw", "move"), ("hex", "number", "everything"), ("points", "correction", "force")
    ):
        hexes, is_changed = corrected(group, "hex")
        places = (
            [t.value for t in hexes if t.value in attacked]
            or [p for p in attacked if p == situation.topic.place]
            or attacked
        )
        refuges = [term.value for term in hexes if term.value not in attacked]
        stance = _stance(group, has_refuge=bool(refuges))
        if (
            not places
            or stance is None
            or sum(len(clause.strays(*_ANSWERING)) for clause in group)
            > (6 if hexes or any(c.has("number") for c in group) else 1)
        ):
            continue
        numbers, is_recounted = corrected(group, "number")
        numbers = numbers or text.every("number")[-1:]
        if stance == "stand":
            points = "".join(f" with {term.value}" for term in numbers[-1:] if not term.is_neutral)
            orders = [f"stand at {place}{points}" for place in places]
        else:
            orders = [order for place in places for order in _withdrawals(place, refuges, retreats)]
        if orders:
            is_doubtful = (
                len(orders) > 1
                or is_changed
                or is_recounted
                or is_loose(group, *_ANSWERING, spare=2 * bool(hexes or numbers))
                or (stance == "stand" and bool(refuges))
            )
            is_doubtful |= any(term.text.startswith("match") for clause in group for term in clause.terms)
            yield Meaning(
                orders[0],
                group,
                f"answer {places[0]}",
                "anchored" if hexes else "plain",
                is_doubtful,
                orders[1:],
                reads=("hex", "number"),
            )


def _stance(group: list[Clause], *, has_refuge: bool) -> str | None:
    for clause in group:
        verbs = [term for term in clause.every("stand", "withdraw") if clause.asserts(term)]
        if verbs and any(term.means("them", "third_party") for term in clause.before(verbs[0])[-1:]):
            return None
        if verbs and clause.denies(verbs[-1]):  # "No retreat!" stands, but "I'd rather not go to F6" only rules one out
            return (
                None
                if has_refuge
                else "stand"
                if verbs[-1].means("withdraw")
                else "withdraw"
                if not clause.strays(*_ANSWERING)
                else None
            )
        if verbs:
            return "withdraw" if verbs[-1].means("withdraw") else "stand"
        if has_refuge and any(
            clause.asserts(t) and not clause.denies(t) and (w := term_before(group, t)) and w.means("to")
            for t in clause.every("hex")
        ):
            return "withdraw"
    return None


def _withdrawals(place: str, named: list[str], options: list[Option]) -> list[str]:
    offered = [str(value) for option in options if option.fixed["hex"] == place for value in option.blanks[0].values]
    return [f"withdraw from {place} to {refuge}" for refuge in named[-1:] or offered]


def _drop(text: Text, situation: Situation) -> Iterator[Meaning]:
    assert situation.me is not None
    own = sealed_by(situation.campaign, situation.me.name)
    for clause in text.clauses if own else ():
        verbs = clause.affirmed("drop")
        if (
            not verbs
            or len(clause.strays(*_DROPPING)) > 3
            or (verbs[0].means("land") and clause.has("number", "hex") and not clause.has("attack", "orders"))
        ):
            continue
        numbers, hexes = (
            [term.value for term in clause.every("order_number")],
            {term.value for term in clause.every("hex")},
        )
        kinds = {
            tag for sense, tag in _SEALED_AS.items() if any(t.means(sense) and t not in verbs for t in clause.terms)
        }
        named = [
            one
            for one in own
            if one.number in numbers
            or one.action["type"] in kinds
            or (not kinds and hexes & set(map(str, one.action.values())))
        ]
        is_all = clause.has("everything") or any(term.text.endswith("orders") for term in clause.terms)
        is_alone = not any(
            one.has("hex", "node") for one in text.clauses if one is not clause and one.start < clause.start
        )
        if named or is_all or (is_alone and (clause.has("orders") or verbs[0].means("retraction"))):
            orders = (
                ["drop all orders"]
                if is_all and not named
                else [f"drop order {one.number}" for one in reversed(named or own)]
            )
            is_doubtful = is_loose([clause], *_DROPPING) or len(orders) > 1 or not (named or is_all)
            yield Meaning(orders[0], [clause], orders[0], is_doubtful=is_doubtful, others=orders[1:])
