"""Who is said to have won a battle."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from engine.core.ids import ArmyName
from engine.core.state import Battle
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Support, Text, armies_in, is_loose
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

VERBS = ("won", "lost", "beat", "drew")
PARTIES = ("me", "them", "army", "named_force", "named_fleet")
_ANCHORS = ("game", "score", "battle_number", "army", "named_force")
DETAILS = (*_ANCHORS, *VERBS, "total", "marginal", "points", "force", "report", "passive", "no_losses")
SHARES = {"everything": 1, "half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4}
_HIGHEST_SCORE = 200
_TAKE_OBJECTS = ("won", "win", "wins", "lost", "lose", "drew", "draw", "i one", "concede", "conceded")
_LEADS_TO_A_THING = ("at", "with", "in", "best", "that")
_MOST_STRAYS = 6


@dataclass
class Result:
    winner: ArmyName | None
    clauses: list[Clause]
    support: Support
    is_doubtful: bool
    is_denied: bool = False


def results_in(text: Text, situation: Situation, battle: Battle) -> list[Result]:
    said = [result for clause in text.clauses if (result := _result(clause, text, situation, battle))]
    if not text.every("correction"):  # "Bob won the first turn, I won the battle": the last is the likeliest
        said.sort(key=lambda one: (not one.is_doubtful, one.clauses[0].has("game"), one.support != "bare"))
    return said or list(_scoreline(text, situation, battle))


def side_named(term: Term, situation: Situation, battle: Battle) -> ArmyName | None:
    """None for anyone who is not in the battle."""
    if term.value:
        fitting = {battle.side_of(army) for army in armies_in([term], situation) if army in battle.armies}
        return fitting.pop() if len(fitting) == 1 else None
    own = situation.own_side(battle)
    return own if own is None or term.means("me") else battle.opponent_of(own)


def _result(clause: Clause, text: Text, situation: Situation, battle: Battle) -> Result | None:
    verbs = [
        verb for verb in clause.every(*VERBS) if clause.guesses(verb) and _is_of_this_game(clause, verb, situation)
    ]
    if not verbs or clause.is_future(verbs[0]) or len(clause.strays(*DETAILS, "number")) > _MOST_STRAYS:
        return None
    verbs = (
        [verb for verb in verbs if verb.means("beat")][:1] if any(verb.means("beat") for verb in verbs[:1]) else verbs
    )
    winners = [_winner(clause, verb, text, situation, battle) for verb in verbs]
    if winners[-1] is None:
        return None
    winners = [one for one in winners if one]
    winner, is_guess = winners[-1] or (None, True)
    is_amount = situation.board is not None or clause.has("by")
    places = [term for term in clause.every("node", "hex") if battle.place not in (term.value, *term.value)]
    expected = (*DETAILS, "node", "hex", "date", "yes", "no", "both", "manner", *["number", "losses"] * is_amount)
    is_doubtful = is_loose([clause], *expected, spare=0 if _may_have_object(clause, verbs[-1]) else 3)
    is_doubtful |= any(term.means("you") for term in clause.before(verbs[-1])[-1:])
    is_doubtful |= is_guess or bool(places) or len({one and one[0] for one in winners}) > 1
    is_doubtful |= any(side_named(term, situation, battle) is None for term in clause.every("army", "named_force"))
    support: Support = (
        "anchored"
        if clause.has(*_ANCHORS)
        else "plain"
        if clause.has("me", "them", "is", "total", "marginal")
        else "bare"
    )
    return Result(winner, [clause], support, is_doubtful, clause.denies(verbs[-1]))


def _may_have_object(clause: Clause, verb: Term) -> bool:
    """Whether a word that we do not know may be what was won or lost, or who won it."""
    nearby = [
        *clause.before(verb),
        *takewhile(lambda term: not term.means("by", "node", "hex"), clause.after(verb)[:3]),
    ]
    has_subject = any(term.means(*PARTIES) for term in clause.before(verb)[-4:]) or clause.has("game")
    return not has_subject or any(not term.is_neutral and not term.means(*DETAILS, "manner") for term in nearby)


def _is_of_this_game(clause: Clause, verb: Term, situation: Situation) -> bool:
    """Not "lost my keys", "won at darts", "Scotland won", "I am lost", "lost 350" or "victory will be mine"."""
    before, after = clause.before(verb), clause.after(verb)
    if after and (verb.text == "w" or after[0].means("future") or after[0].text == "would"):
        return False
    if verb.text == "lost" and any(term.text == "am" or term.text.endswith(" am") for term in before[-3:]):
        return False
    is_losses = (
        verb.means("losses", "lost") and not verb.means("beat") and any(one.means("number") for one in after[:2])
    )
    is_losses |= situation.board is not None and verb.text in ("loss", "lost") and clause.has("number")
    is_losses |= situation.board is not None and verb.text == "lost" and any(one.means(*SHARES) for one in after[:2])
    return not (
        (is_losses and not clause.has("game", "by"))
        or _has_other_object(clause, verb)
        or _has_other_subject(clause, verb)
    )


def _has_other_object(clause: Clause, verb: Term) -> bool:
    after = clause.after(verb)
    if not verb.means("beat") and len(after) > 1 and after[0].means("army") and after[1].text == "'s":
        return True
    phrase = list(takewhile(lambda term: not term.means("by", "game", "score", "node", "hex"), after[:6]))
    is_led_in = bool(phrase) and (
        phrase[0].means("determiner", "number", "half", "everything") or phrase[0].text in _LEADS_TO_A_THING
    )
    is_beaten_at = verb.means("beat") and any(term.text in ("at", "to") for term in phrase[1:2])
    is_strange = any(not term.senses or term.means("elsewhere", "map") for term in phrase)
    is_bare = bool(phrase) and not phrase[0].senses and not clause.has(*_ANCHORS) and verb.text in _TAKE_OBJECTS
    return is_bare or (is_strange and (is_beaten_at or (is_led_in and verb.text in _TAKE_OBJECTS)))


def _has_other_subject(clause: Clause, verb: Term) -> bool:
    subject = clause.before(verb)[-1:]
    if not subject or (subject[0].senses and not subject[0].means("relation")):
        return False
    has_own_object = any(term.means(*PARTIES) for term in clause.after(verb)[:2])  # "Robert beat me"
    has_own_subject = any(term.means(*PARTIES) and not term.means("determiner") for term in clause.before(verb))
    return bool(subject[0].senses) or not (has_own_object or has_own_subject or verb.text not in _TAKE_OBJECTS)


def _winner(
    clause: Clause, verb: Term, text: Text, situation: Situation, battle: Battle
) -> tuple[ArmyName | None, bool] | None:
    """The winner, or None in a draw, and whether that is a guess. Nothing if it is about other people."""
    if verb.means("drew"):
        return None, False
    before, after = (
        [term for term in terms if term.means(*PARTIES)] for terms in (clause.before(verb), clause.after(verb))
    )
    link = clause.after(verb)[: clause.after(verb).index(after[0])] if after else []
    is_passive = verb.means("beat") and (
        any(t.means("passive") for t in clause.before(verb)[-3:]) or any(t.means("by") for t in link)
    )
    is_predicate = (
        verb.means("won")
        and after
        and (not before or " " in verb.text or clause.has("is"))
        and all(t.is_neutral and t.text not in ("over", "at") for t in link)
    )
    is_predicate = is_predicate and (any(t.means("to", "is") or t.text == ":" for t in link) or " " in verb.text)
    subject, is_guess = after[0] if is_predicate else before[-1] if before else None, False
    if subject is not None and subject.value is None and side_named(subject, situation, battle) is None:
        subject, is_guess = _last_named(text, clause), True  # a referee's "his win"
    elif subject is None and clause.terms[0].means("conjunction") and is_passive:
        subject, is_guess = _last_named(text, clause), True  # "Bob fought well but was beaten"
    elif subject is None and not after and clause.terms[0].means("conjunction") and clause is not clause.neighbours[0]:
        subject, is_guess = _subject_of(clause.neighbours[clause.neighbours.index(clause) - 1])  # "Bob held on and won"
    elif subject is None and not after and (named := _last_named(text, clause)) and not named.means("me"):
        is_guess = any(named in one.terms for one in clause.neighbours) and not verb.text.endswith(("on", "ost"))
        subject = named if is_guess else None  # "Well done Bob, deserved winner"
    if subject is not None:
        side = side_named(subject, situation, battle)
    elif verb.means("beat") and not verb.means("won", "lost") and not is_passive:
        beaten = side_named(after[0], situation, battle) if after else None
        side = beaten and battle.opponent_of(beaten)
    else:
        side = situation.own_side(battle)
    if side is None:
        return None
    has_won = not is_passive and not verb.means("lost")
    is_guess |= verb.means("beat") and not is_passive and not after and not verb.means("won")
    return side if has_won else battle.opponent_of(side), is_guess


def _subject_of(clause: Clause) -> tuple[Term | None, bool]:
    """None where it is left out, as in "played Bob". Also whether it may be someone other than the writer."""
    words = [term for term in clause.terms if term.means(*PARTIES) or not term.is_neutral]
    if words and words[0].means(*PARTIES):
        return words[0], not words[0].means("me")
    return None, bool(words) and not words[0].senses


def _last_named(text: Text, clause: Clause) -> Term | None:
    return next((term for term in reversed(text.every("army")) if term.start < clause.start), None)


def _scoreline(text: Text, situation: Situation, battle: Battle) -> Iterator[Result]:
    """ "Rust Host 15, Iron Choir 5", or a lone "12-7" with the writer's own score first."""
    clauses = [c for c in text.clauses if c.has("number", "score") and c.asserts(c.every("number", "score")[0])]
    clauses = [c for c in clauses if not c.has("losses") and not c.strays(*DETAILS, "number", "both", "everything")]
    terms = [term for clause in clauses for term in clause.every(*PARTIES, "number", "score")]
    sides = [side for term in terms if term.means(*PARTIES) and (side := side_named(term, situation, battle))]
    points = [n for t in terms if not t.means(*PARTIES) for n in (t.value if t.means("score") else [t.value])]
    if len(points) == 1 and any(clause.has("both", "everything") for clause in clauses) and points[0] < _HIGHEST_SCORE:
        yield Result(None, clauses, "plain", is_doubtful=True)
    if len(points) != 2 or max(points) >= _HIGHEST_SCORE:
        return
    is_named = set(sides) == set(battle.sides) and len(sides) == 2
    if not is_named:
        first = sides[0] if sides else situation.own_side(battle)
        if first is None or not any(term.means("score") for term in terms):
            return
        sides, points = [first, battle.opponent_of(first)], sorted(points, reverse=True) if sides else points
    yield Result(None if points[0] == points[1] else sides[points[0] < points[1]], clauses, "anchored", not is_named)


def score_in(text: Text, result: Result) -> str:
    """The winner's first, if there is just one score and it fits the result."""
    scores = [term.value for term in text.every("score")]
    if len(scores) != 1 or (scores[0][0] == scores[0][1]) != (result.winner is None):
        return ""
    return f" {max(scores[0])}-{min(scores[0])}"
