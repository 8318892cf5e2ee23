"""The orders that frames describe: "Ford is closed until Friday", "I'll stand in for Ann", "Who is playing?"."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, product

from engine.core.order_book import Order
from engine.rulesets import rules_of
from parser.english.interpreter.clauses import PARTIES, Clause
from parser.english.interpreter.cues import CUE, Cued, Passage, passages_in, whole_sentences, with_pronouns_named
from parser.english.interpreter.frames import Frame, frames
from parser.english.interpreter.meanings import Meaning, Text, is_loose
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.slots import OWN_TEXT, Filling

_SLOT = re.compile(r"{(\w+)}")
_OPTIONAL = re.compile(r"\[([^]]*)]")
_IN_ANY_ORDER = (CUE, "yes", "campaign", "permission")
_WATCHED = ("date", "days", "number", "node", "hex", "address")  # a second one, in a remark, puts the order in doubt
_LEFT_OUT = {"number": ("number",), "until": ("date", "days")}  # so does the first, if the order went without
_MOST_STRAYS = 2
_MOST_CHOICES = 9
_MOST_CUES = 40
_MOST_HINTS = 8
_LONGEST_HINTED = 30  # words. In more than that, the parts of a hint meet by chance


def among(others: list[Meaning], text: Text, situation: Situation) -> list[Meaning]:
    """A cue says more than a verb, so it displaces other readings of its words, unless they are part of a wider one.

    A hint says less, so it is looked for only in words that have no other reading.
    """
    passages, read = passages_in(text, situation), _Reader(text, situation)
    own = [
        meaning
        for meaning in read(passages, Passage.cued_by, _MOST_CUES)
        if meaning.owns_clauses or not any(_is_part_of(meaning, other) for other in others)
    ]
    taken = {clause for meaning in own for clause in meaning.clauses}
    meanings = [*(other for other in others if other.owns_clauses or taken.isdisjoint(other.clauses)), *own]
    named = list(with_pronouns_named(passages))
    for stretches, find in (
        (named, Passage.cued_by),
        (passages, Passage.hinted_by),
        (named, Passage.hinted_by),
        (whole_sentences(passages), Passage.hinted_by),
    ):
        taken = {clause for meaning in meanings for clause in meaning.clauses}
        meanings += read((one for one in stretches if _is_open_to_hints(one, taken)), find, _MOST_HINTS)
    return meanings


def _is_open_to_hints(passage: Passage, taken: set[Clause]) -> bool:
    return len(passage.words) <= _LONGEST_HINTED and taken.isdisjoint(passage.clauses)


def _is_part_of(meaning: Meaning, other: Meaning) -> bool:
    """A dispute's reason may say anything, and "I challenge Ann" disputes her report."""
    own, others = set(meaning.clauses), set(other.clauses)
    return own < others or (own == others and other.order.startswith("dispute"))


class _Reader:
    def __init__(self, text: Text, situation: Situation) -> None:
        self._text, self._situation = text, situation
        self._orders = {one.title: one for one in rules_of(situation.campaign).orders if _may_give(one, situation)}
        rules = situation.campaign.setup.rules
        self._frames = [one for one in frames() if one.title in self._orders and one.rules in (None, rules)]

    def __call__(
        self, passages: Iterable[Passage], find: Callable[[Passage, Frame], Cued | None], most: int
    ) -> Iterator[Meaning]:
        """Of the frames that fit a passage, the one with the longest cue has it."""
        found = ([(frame, cued) for frame in self._frames if (cued := find(one, frame))] for one in passages)
        for fitting in islice(filter(None, found), most):
            fitting.sort(key=lambda one: -len(one[1].cue))
            meanings = (
                _meaning(frame, self._orders[frame.title], cued, self._text, self._situation) for frame, cued in fitting
            )
            yield from islice(filter(None, meanings), 1)


def _may_give(order: Order, situation: Situation) -> bool:
    if order.role == "referee":
        return situation.is_referee
    if order.role in ("player", "combatant"):
        return situation.me is not None or (order.referees_too and situation.is_referee)
    return order.question or situation.me is not None or situation.is_referee


def _meaning(frame: Frame, order: Order, cued: Cued, text: Text, situation: Situation) -> Meaning | None:
    options = situation.options.of(frame.title) if frame.is_offered else []
    filling = Filling(cued, text, situation, options)
    orders = _filled(frame.gives, filling) if options or not frame.is_offered else []
    if not orders:
        return None
    clauses = [one for one in text.clauses if one in cued.clauses or filling.is_own_text(one.start)]
    said = replace(cued.whole, terms=[term for term in cued.whole.terms if not filling.is_own_text(term.start)])
    if filling.has_lines and cued.whole.end > filling.cue_end and ":" in text.typed[filling.cue_end : cued.whole.end]:
        said.ending = ""  # the mark is that of the writer's own text
    rest = replace(said, terms=[term for term in said.terms if term not in filling.taken and term not in cued.cue])
    around = [rest, *(one for one in text.clauses if one not in clauses)]
    expected = (*_IN_ANY_ORDER, *frame.also)
    if any(one.has(*frame.unless) for one in around) or len(rest.strays(*expected)) > _MOST_STRAYS:
        return None
    if order.question:
        return None if said.denies(cued.cue[0]) else Meaning(orders[0], clauses, orders[0])
    if not _is_meant(said, cued, order):
        return None
    if len(orders) > 1 and _is_for_each_node(filling, orders):
        orders = ["\n".join(orders)]
    is_doubtful = not cued.is_plain or filling.is_doubtful or len(orders) > 1 or said.is_hedged
    is_doubtful |= _may_be_narration(rest, cued)
    is_doubtful |= is_loose([replace(rest, terms=rest.terms or cued.cue[:1])], *expected)
    reads = tuple(sense for sense in _WATCHED if any(term.means(sense) for term in filling.taken))
    reads += tuple(sense for slot in _SLOT.findall(frame.gives) for sense in _LEFT_OUT.get(slot, ()))
    subject = " ".join([frame.title, *(term.text for term in filling.taken if term.means("node", "hex", "army"))])
    return Meaning(orders[0], clauses, subject, "anchored", is_doubtful, orders[1:], reads, filling.has_lines)


def _is_for_each_node(filling: Filling, orders: list[str]) -> bool:
    """ "Ford and Oris" are both meant, and are no choice."""
    whole, nodes = filling.cued.whole, [term for term in filling.taken if term.means("node")]
    is_list = any(term.text == "and" for term in whole.terms) and not whole.has("correction", "not")
    return is_list and len(nodes) == len(orders)


def _is_meant(said: Clause, cued: Cued, order: Order) -> bool:
    """A referee's orders are about others. Anyone else's are their own to give."""
    last = cued.cue[-1]
    is_with_writer = any(term.text in ("i", "we", "me") for term in [*said.before(cued.cue[0]), cued.cue[0]])
    is_anothers = order.role != "referee" and said.is_of_someone_else(cued.cue[0]) and not is_with_writer
    return said.asserts(last) and not said.denies(last) and not is_anothers


def _may_be_narration(rest: Clause, cued: Cued) -> bool:
    """ "He will put it at Ford", "My colour was red", and "I challenge Bob's sums"."""
    has_subject = any(term.start < cued.cue[0].start and not term.means("me") for term in rest.every(*PARTIES))
    is_possessive = any(term.text == "'s" and term.start == cued.cue[-1].end for term in rest.terms)
    return has_subject or is_possessive or any(term.text in ("was", "were") for term in rest.terms)


def _filled(pattern: str, filling: Filling) -> list[str]:
    """Each order that the pattern can come to. A part in brackets is left out if its slot is empty."""
    slots = sorted(enumerate(_SLOT.findall(pattern)), key=lambda one: one[1] not in OWN_TEXT)
    values = {place: filling.values(slot) for place, slot in slots}
    places = iter(range(len(slots)))
    pattern = _SLOT.sub(lambda _: f"{{{next(places)}}}", pattern)
    pattern = _OPTIONAL.sub(lambda part: part[1] * all(values[int(n)] for n in _SLOT.findall(part[1])), pattern)
    needed = {int(place) for place in _SLOT.findall(pattern)}
    choices = product(*(values[place] if place in needed else [""] for place in range(len(slots))))
    return [pattern.format(*choice) for choice in islice(choices, _MOST_CHOICES)]
