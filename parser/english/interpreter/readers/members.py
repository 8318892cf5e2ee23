"""What people say of their own part in a campaign: being away, leaving, following, and taking back what they sent."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, is_loose
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_LEAVING = ("resign", "campaign", "army", "force", "yes")
_WEAKLY_AWAY = ("off", "off to", "out", "gone", "can not play")
_PLAIN_LEAVING = ("resign", "quit", "drop", "pull", "bow")
_VAGUE_LEAVING = ("leave", "withdraw", "retire", "abandon", "exit", "bail", "give up", "giving up", "back out", "step")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    yield from _single_words(text, situation)
    if situation.me is not None and not situation.me.retired:
        yield from _resignation(text, situation)
        yield from _absence(text, situation)


def _single_words(text: Text, situation: Situation) -> Iterator[Meaning]:
    for clause in text.clauses:
        for sense in ("unfollow", "follow") if situation.answers_question else ("undo", "unfollow", "follow"):
            expected = (sense, "campaign", "digest", "permission", "correction", "game", "move", "report")
            earlier = [one for one in text.clauses if one.start < clause.start and sense == "undo"]
            said = [term for one in earlier for term in one.strays("correction", "undo")]
            is_after_order = bool(said) and not any(term.means("wrong", "retraction") for term in said)
            if (
                any(map(partial(_is_own_wish, clause), clause.affirmed(sense)))
                and not clause.strays(*expected)
                and not is_after_order
            ):
                is_exact = any(term.text.startswith(sense) for term in clause.terms)
                yield Meaning(
                    f"follow {situation.campaign.setup.slug}" if sense == "follow" else sense,
                    [clause],
                    sense,
                    is_doubtful=not is_exact or clause.is_hedged or bool(said),
                )


def _is_own_wish(clause: Clause, verb: Term) -> bool:
    """Not "my report will follow"."""
    return all(
        (term.is_neutral and not term.means("determiner")) or term.means("permission", "correction") or term.text == "a"
        for term in clause.before(verb)
    )


def _resignation(text: Text, situation: Situation) -> Iterator[Meaning]:
    """It is read generously, since a drastic order is asked about however plainly it is said."""
    for clause in text.clauses:
        for verb in clause.affirmed("resign"):
            is_of_campaign = any(term.means("campaign") and term.text != "play" for term in clause.after(verb))
            behind = [term for term in clause.after(verb) if not term.is_neutral and not term.means(*_LEAVING)]
            may_be_a_move = bool(situation.own_battles) or situation.board is not None or " " not in verb.text
            is_vague = verb.text.startswith(_VAGUE_LEAVING) and may_be_a_move
            is_clear = is_of_campaign or not (
                len(behind) > verb.text.startswith(_PLAIN_LEAVING) or is_vague or clause.has("hex", "game")
            )
            if is_clear and not clause.is_of_someone_else(verb):
                yield Meaning("resign", [clause], "resign", is_doubtful=is_loose([clause], *_LEAVING))


def _absence(text: Text, situation: Situation) -> Iterator[Meaning]:
    """It is what every out-of-office reply says, so it is sure only where nothing else is said."""
    said = [clause for clause in text.clauses if _says_away(clause) and not clause.has("node", "hex")]
    dated = [clause for clause in text.clauses if clause.has("date", "days") and not clause.is_under_condition]
    until = [clause for clause in dated if clause.has("until")]
    is_weak = all(term.text in _WEAKLY_AWAY for clause in said for term in clause.every("away"))
    fitting = until or [clause for clause in dated if any(one.sentence == clause.sentence for one in said)]
    if not said or not fitting or (is_weak and not until and not fitting[-1].has("days")):
        return
    if (back := _day_of_return(fitting[-1], situation.today)) > situation.today:
        clauses = [*said, fitting[-1]]
        is_doubtful = is_weak or bool(text.every("office")) or len(until) > 1
        is_doubtful |= is_loose(clauses, "away", "until", "date", "days", "yes", "number", spare=2)
        yield Meaning(f"away until {back}", clauses, "away", "bare", is_doubtful, reads=("date",))


def _says_away(clause: Clause) -> bool:
    words = [term for term in clause.every("away") if not clause.is_question and not clause.denies(term)]
    words = [
        term for term in words if not any(one.means("supposing", "hearsay", "asking") for one in clause.before(term))
    ]
    if words:
        return not clause.is_of_someone_else(words[0]) and not clause.has("elsewhere")
    is_back = any(term.text.startswith("back") for term in clause.every("until"))
    return is_back and clause.has("date") and not clause.strays("until", "date")


def _day_of_return(clause: Clause, today: date) -> date:
    dates, lengths = ([term.value for term in clause.every(sense)] for sense in ("date", "days"))
    if lengths and not clause.has("until"):
        start: date = dates[0] if dates else today
        return start + timedelta(days=lengths[-1])
    back: date = dates[-1] if dates else today + timedelta(days=lengths[-1])
    return back
