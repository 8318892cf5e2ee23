"""What people say of their own part in a campaign: being away, leaving, following, and taking back what they sent."""

from collections.abc import Iterator
from datetime import date, timedelta

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text
from parser.english.interpreter.situation import Situation

_LEAVING = ("resign", "campaign", "army", "not", "supposing", "yes")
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
            is_after_order = sense == "undo" and any(
                one.strays("correction") for one in text.clauses if one.start < clause.start
            )
            if clause.affirmed(sense) and not clause.strays(*expected) and not is_after_order:
                is_exact = any(term.text.startswith(sense) for term in clause.terms)
                yield Meaning(sense, [clause], sense, is_doubtful=not is_exact or clause.is_hedged)


def _resignation(text: Text, situation: Situation) -> Iterator[Meaning]:
    """It is drastic, so it is asked about however plainly it is said."""
    for clause in text.clauses:
        for verb in clause.every("resign"):
            is_of_campaign = any(term.means("campaign") and term.text != "play" for term in clause.after(verb))
            behind = [term for term in clause.after(verb) if not term.is_neutral and not term.means(*_LEAVING)]
            subject = [term for term in clause.before(verb) if term.means("me", "them", "third_party")][-1:]
            is_vague = verb.text.startswith(_VAGUE_LEAVING) and (
                bool(situation.own_battles) or situation.board is not None or " " not in verb.text
            )
            if not is_of_campaign and (behind or is_vague or clause.has("hex", "game")):
                continue
            if clause.asserts(verb) and not clause.denies(verb) and all(term.means("me") for term in subject):
                yield Meaning("resign", [clause], "resign", is_doubtful=True)


def _absence(text: Text, situation: Situation) -> Iterator[Meaning]:
    """Always asked about, since it is what every out-of-office reply says."""
    said = [clause for clause in text.clauses if _says_away(clause)]
    dated = [clause for clause in text.clauses if clause.has("date", "days") and not clause.is_under_condition]
    until = [clause for clause in dated if clause.has("until")]
    has_weak_word_only = all(
        term.text in ("off", "out", "gone", "can not play") for c in said for term in c.every("away")
    )
    fitting = until or [clause for clause in dated if any(one.sentence == clause.sentence for one in said)]
    if not said or not fitting or (has_weak_word_only and not until and not fitting[-1].has("days")):
        return
    if (back := _day_of_return(fitting[-1], situation.today)) > situation.today:
        yield Meaning(f"away until {back}", [*said, fitting[-1]], "away", is_doubtful=True)


def _says_away(clause: Clause) -> bool:
    words = [
        t
        for t in clause.every("away")
        if not clause.is_question
        and not clause.denies(t)
        and not any(b.means("supposing", "hearsay", "asking") for b in clause.before(t))
    ]
    subject = (
        [term for term in clause.before(words[0]) if term.means("me", "them", "third_party")][-1:] if words else []
    )
    is_back = (
        any(term.text.startswith("back") for term in clause.every("until"))
        and clause.has("date")
        and not clause.strays("until", "date")
    )
    return (bool(words) or is_back) and all(term.means("me") for term in subject) and not clause.has("elsewhere")


def _day_of_return(clause: Clause, today: date) -> date:
    dates, lengths = ([term.value for term in clause.every(sense)] for sense in ("date", "days"))
    if lengths and not clause.has("until"):
        start: date = dates[0] if dates else today
        return start + timedelta(days=lengths[-1])
    back: date = dates[-1] if dates else today + timedelta(days=lengths[-1])
    return back
