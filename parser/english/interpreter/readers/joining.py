"""Joining: the army's name and its faction, which are new words and so are taken as typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile, zip_longest

from parser.english.courtesies import without_sentence_end
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_LABELS = ("army_label", "faction_label")
_ENDS_A_NAME = ("courtesy", "sign_off", "supposing", "request", "join", "referee", "future", "me")
_FULL_STOPS = re.compile(r"(?:(?<=\b[^\W\d_])\.[^\W\d_]\b){0,12}\.?")  # as in "Inc." and "S.P.Q.R."
_CAPITALISED = re.compile(r"(?<![\w'’])[A-Z][\w'’-]+(?: (?:(?:of|the|of the|and|&) )?[A-Z0-9][\w'’-]*)*")
_LONGEST_NAME_TERMS = 6


@dataclass
class _Found:
    name: str
    clause: Clause
    is_sure: bool = True


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    if situation.me is not None or not situation.options.of("join"):
        return
    wishes = [clause for clause in text.clauses if clause.has("join")]
    meant = [clause for clause in wishes if _is_own_wish(clause)]
    live = [
        c for c in text.clauses if not c.is_signature and not c.is_under_condition and (c in meant or c not in wishes)
    ]
    live = [
        c
        for c in live
        if c in meant or not c.has("supposing", "hearsay", "asking", "not", "elsewhere") or c.has("courtesy")
    ]
    army, faction = (_labelled(text, live, label) for label in _LABELS)
    if (wishes and not meant) or not (
        meant
        or (army and (faction or (army.clause.terms[1:2] and army.clause.terms[1].text == ":")))
        or any(c.has("yes") for c in live)
        or (
            situation.answers_notice
            and (faction or len(list(_capitalised(text, live, situation))) == 2)
            and not text.every("not", "asking", "supposing")
        )
    ):
        return
    unlabelled = [
        one
        for one in _capitalised(text, live, situation)
        if not any(k and (one.name in k.name or k.name in one.name) for k in (army, faction))
    ]
    bracketed = next((one for one in unlabelled if text.typed[: one.clause.start].rstrip().endswith("(")), None)
    if faction is None and bracketed:
        faction = _Found(bracketed.name, bracketed.clause)
        unlabelled.remove(bracketed)
    if (
        army is None
        and faction is None
        and len(unlabelled) > 1
        and re.search(rf"(?i)\bmy {re.escape(unlabelled[0].name)}\b", text.typed)
    ):
        unlabelled[:2] = unlabelled[1::-1]  # "my Skyguild army, Ninety Lanterns"
    army = army or (unlabelled.pop(0) if unlabelled else None)
    near = [one for one in unlabelled if army and abs(one.clause.sentence - army.clause.sentence) <= 1]
    faction = faction or (near[0] if near else None)
    if (
        army
        and faction
        and not unlabelled[1:]
        and " " in army.name
        and meant
        and not _has_other_words(text, army, faction)
    ):
        army.is_sure = faction.is_sure = True  # "Count me in! Red Tide, Raiders"
    if (
        faction is None
        and army
        and (known := [term for term in text.every("faction") if not army.clause.start <= term.start < army.clause.end])
    ):
        faction = _Found(text.typed[known[0].start : known[0].end], army.clause, is_sure=False)
    if army is None or (situation.is_referee and not meant):
        return
    found = [one for one in (army, faction) if one]
    order = f"join {situation.campaign.setup.slug} as {army.name}" + (f" playing {faction.name}" if faction else "")
    is_doubtful = (
        not all(one.is_sure for one in found) or faction is None or any(c.is_in_marks or c.is_hedged for c in meant)
    )
    yield Meaning(order, [*meant, *(one.clause for one in found)], "join", "anchored", is_doubtful)


def _has_other_words(text: Text, *names: _Found) -> bool:
    if text.typed.isupper():
        return True  # capitals then show nothing
    words = " ".join(name.name for name in names).casefold()
    strays = (term for name in names for term in name.clause.strays("join", "campaign", "yes", *_LABELS))
    return (
        any(term.text not in words for term in strays)
        or bool(text.every("correction"))
        or any(not name.name[0].isupper() for name in names)
    )


def asks_to_join(text: Text, situation: Situation) -> bool:
    """Not "join us at the pub", nor "I can't join"."""
    if situation.answers_notice and text.every("yes") and not any(clause.strays("yes") for clause in text.clauses):
        return situation.person in situation.campaign.invited
    wishes = [(clause, verb) for clause in text.clauses for verb in clause.every("join") if not clause.denies(verb)]
    return any(len(clause.strays("join", "campaign", "asking", "permission", "supposing")) <= 1 for clause, _ in wishes)


def _is_own_wish(clause: Clause) -> bool:
    verb = clause.every("join")[0]
    before = clause.before(verb)
    is_someone_else = clause.is_of_someone_else(verb) or any(term.means("tell") for term in before)
    is_someone_else |= any(one.text == "my" and not following.senses for one, following in pairwise(before))
    return (clause.asserts(verb) or clause.has("permission")) and not clause.denies(verb) and not is_someone_else


def _labelled(text: Text, clauses: list[Clause], label: str) -> _Found | None:
    """After its label, in the next clause if a dash parts them; or before "is the name"."""
    found = []
    for clause, following in zip_longest(clauses, clauses[1:]):
        for term in clause.every(label):
            behind, ahead, home = clause.after(term), clause.before(term), clause
            if not behind and [one.text for one in ahead[-2:]] in (["is", "the"], ["is", "my"]):
                behind = [one for one in ahead[:-2] if not one.means("conjunction")]
            elif not any(not one.means("is", "mark") for one in behind) and following and clause.ending in ("-", "\n"):
                behind, home = following.terms, following
            if name := _name_in(text, behind, home, is_announced=term.means("named") and term.text != "as"):
                name.is_sure &= (
                    term.text not in ("with", "the army", "army", "we are", "bring", "running")
                    or any(one.text == ":" for one in behind[:1])
                    or name.name.istitle()
                )
                found.append(name)
    sure = [one for one in found if one.is_sure]
    if len({one.name for one in sure}) > 1:
        sure[-1].is_sure = False
    return sure[-1] if sure else found[0] if found else None


def _name_in(text: Text, terms: list[Term], clause: Clause, *, is_announced: bool) -> _Found | None:
    def is_typed_small(term: Term) -> bool:
        return not text.typed[term.start].isupper() or text.typed.isupper() or term.text.split()[0] == "i"

    while (
        terms
        and is_typed_small(terms[0])
        and (terms[0].means("is", "mark", "future", "request") or terms[0].text in ("the", "a", "my", "some"))
    ):
        terms = terms[1:]
    name = list(
        takewhile(
            lambda t: not (is_typed_small(t) and t.means(*_LABELS, *_ENDS_A_NAME, "campaign", "is", "to", "mark")),
            terms,
        )
    )
    if (
        not name
        or len(name) > _LONGEST_NAME_TERMS
        or (
            not is_announced
            and all(term.senses and is_typed_small(term) and not term.means("faction") for term in name)
        )
    ):
        return None
    typed = text.typed[name[0].start : name[-1].end]
    is_even = (
        typed.islower()
        or all(not is_typed_small(term) or term.text in ("of", "the") for term in name)
        or text.typed.isupper()
    )
    if not is_even and (capitalised := _CAPITALISED.match(typed)):
        return _Found(capitalised[0], clause, is_sure=False)
    is_plain = not typed.islower() or not any(term.senses and not term.means("faction") for term in name)
    if stops := _FULL_STOPS.match(text.typed, name[-1].end):
        typed = without_sentence_end(typed + stops[0])
    return _Found(
        typed.title() if typed.islower() else typed,
        clause,
        is_even and is_plain and (len(name) <= 3 or not typed.islower()),
    )


def _capitalised(text: Text, clauses: list[Clause], situation: Situation) -> Iterator[_Found]:
    for clause in clauses:
        for run in _CAPITALISED.finditer(text.typed, clause.start, clause.end):
            terms = [term for term in clause.terms if term.start < run.end() and term.end > run.start()]
            while (
                terms
                and terms[0].start == clause.start
                and terms[0].senses
                and not terms[0].means("faction")
                and (len(terms) == 1 or terms[0].is_neutral or terms[0].means("join", *_LABELS, "yes"))
            ):
                terms = terms[1:]
            is_opening_word = len(terms) == 1 and terms[0] is clause.neighbours[0].terms[0] and len(clause.terms) > 1
            if (
                any(not term.senses or term.means("faction") for term in terms)
                and not is_opening_word
                and not clause.has("greeting")
            ):
                yield _Found(text.typed[terms[0].start : terms[-1].end], clause, is_sure=False)
