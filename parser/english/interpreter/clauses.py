"""A message's clauses, and whether what each says is asserted, denied, asked or supposed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.terms import Term

PARTIES = ("me", "them", "third_party")
_ENDS_SENTENCE = (".", "!", "?", "\n", "...")
_ENDS_CLAUSE = (",", ";", "-", "(", ")")
_BARS_WHAT_FOLLOWS = ("asking", "supposing", "hearsay", "idiom")
_BARS_THE_CLAUSE = ("later", "elsewhere")
_CONDITIONS = (
    "if",
    "unless",
    "once",
    "when",
    "provided",
    "assuming",
    "suppose",
    "as long as",
    "in case",
    "should",
)
_LEADS_ON = listed("is to from with by determiner request conjunction future not everything mark")
_LONGEST_LABEL = 3


@dataclass(eq=False)
class Clause:
    terms: list[Term]
    sentence: int
    opens_line: bool = False
    ending: str = ""  # the mark behind it
    is_under_condition: bool = False  # an "if" earlier in its sentence, or in the heading above it
    is_signature: bool = False
    is_in_marks: bool = False  # it may be a quotation
    neighbours: list["Clause"] = field(default_factory=list, repr=False)  # all of its sentence

    @property
    def start(self) -> int:
        return self.terms[0].start

    @property
    def end(self) -> int:
        return self.terms[-1].end

    def every(self, *senses: str) -> list[Term]:
        return [term for term in self.terms if term.means(*senses)]

    def has(self, *senses: str) -> bool:
        return any(term.means(*senses) for term in self.terms)

    def before(self, term: Term) -> list[Term]:
        return self.terms[: self.terms.index(term)]

    def after(self, term: Term) -> list[Term]:
        return self.terms[self.terms.index(term) + 1 :]

    def strays(self, *expected: str) -> list[Term]:
        """The terms that a reading with these senses leaves unexplained."""
        return [term for term in self.terms if not term.is_neutral and not term.means(*expected)]

    @property
    def is_heading(self) -> bool:
        return self.terms[-1].text == ":" and self.ending == "\n"

    @property
    def leads_in(self) -> bool:
        """It is not finished without the line below: "My notes:", "Ed asked me to", "It was as follows."."""
        last = self.terms[-1]
        runs_on = self.ending == "\n" and (
            last.means("to", "is", "request", "hearsay") or last.text in ("that", "like")
        )
        return self.is_heading or runs_on or last.text.endswith(("follows", "following"))

    @property
    def is_address(self) -> bool:
        """ "Hi Sam", "Thanks Sam" or "Sorry Bob"."""
        is_courteous = self.terms[0].means("greeting", "courtesy", "sign_off") or self.terms[0].text == "sorry"
        names = [term for term in self.strays() if term is not self.terms[0]]
        return (
            is_courteous
            and len(names) <= 2
            and all(term.means("person") or (term.is_capitalised and not term.senses) for term in names)
        )

    @property
    def is_polite(self) -> bool:
        """ "Can you move it?" and "Could it go there, please?" are no questions."""
        is_request = any(term.means("request") or term.text.endswith(" you") for term in self.terms[:3])
        return (is_request and not self.has("asking")) or self.has_please

    @property
    def has_please(self) -> bool:
        return any(term.text == "please" for clause in self.neighbours[:20] for term in clause.terms)

    @property
    def is_question(self) -> bool:
        return self.ending == "?" and not self.is_polite and not self.has("permission")

    def asserts(self, term: Term) -> bool:
        """Whether the writer says this of here and now, be it with a "not"."""
        barring = [one for one in self.before(term) if one.means(*_BARS_WHAT_FOLLOWS) and not self._is_courtesy(one)]
        is_relative = self.ending != "?" and self is not self.neighbours[0] and self.terms[0].text in ("which", "who")
        barring = [one for one in barring if not self._is_no_inversion(one)]
        if is_relative or any(one.means("permission") for one in self.before(term)):
            barring = [one for one in barring if not one.means("asking")]
        is_barred = any(one.means(*_BARS_THE_CLAUSE) for one in self.terms if one is not term)
        return not (barring or is_barred or self.is_question or self.is_under_condition)

    def guesses(self, term: Term) -> bool:
        """Whether the writer says this, if only as likely: "I probably won"."""
        sure = replace(self, terms=[one for one in self.terms if one is term or not one.means("likely")])
        return self.asserts(term) or (not sure.has("supposing") and sure.asserts(term))

    def _is_no_inversion(self, term: Term) -> bool:
        """ "Is that so" asks, and "my ruling is that" does not."""
        is_inverted = term.means("asking") and term.text.startswith(("is ", "was ", "has ", "does"))
        return is_inverted and self.ending != "?" and any(not one.is_neutral for one in self.before(term))

    def _is_courtesy(self, term: Term) -> bool:
        return term.text in ("could", "would") and self.is_polite

    def denies(self, term: Term) -> bool:
        """ "No retreat" is denied, and "no I won" is not."""
        pairs = pairwise([*self.before(term), term])
        return (
            sum(one.means("not") and not (one.text == "no" and _opens_clause(after)) for one, after in pairs) % 2 == 1
        )

    def affirmed(self, *senses: str) -> list[Term]:
        return [term for term in self.every(*senses) if self.asserts(term) and not self.denies(term)]

    def is_future(self, term: Term) -> bool:
        return any(one.means("future") for one in self.before(term))

    def is_of_someone_else(self, verb: Term) -> bool:
        """ "Bob is moving" and "my wife is away", but not "the army moves"."""
        before = self.before(verb)
        subjects = [term for term in before if term.means(*PARTIES, "relation") or _is_first_person(term)]
        subject = subjects[-1] if subjects else None
        return (
            subject is not None
            and not (subject.means("me") or _is_first_person(subject))
            and not _is_object(before, subject)
        )

    @property
    def is_hedged(self) -> bool:
        supposing = [term for term in self.every("supposing") if not self._is_courtesy(term)]
        return (
            bool(supposing)
            or self.has("hedge", "likely", "hearsay")
            or (self.has("permission") and not self.has_please)
            or self.is_in_marks
        )


def _is_first_person(term: Term) -> bool:
    return term.text.startswith(("i ", "we "))


def _is_object(terms: list[Term], term: Term) -> bool:
    return any(one.means("to", "with", "from", "by", "tell", "game") for one in terms[: terms.index(term)][-1:])


def _opens_clause(term: Term) -> bool:
    return term.means("me", "them", "army", "correction") or term.text.split()[0] in ("it", "that", "this", "the", "we")


def clauses_of(terms: Iterable[Term]) -> list[Clause]:
    clauses = list(_split(_without_list_numbers(list(terms))))
    sentences: dict[int, list[Clause]] = {}
    for clause in clauses:
        clause.neighbours = sentences.setdefault(clause.sentence, [])
        clause.neighbours.append(clause)
        _soften_label(clause)
    _spread_conditions(clauses)
    _mark_signature(clauses)
    return clauses


def _without_list_numbers(terms: list[Term]) -> Iterator[Term]:
    texts = ["\n", *(term.text for term in terms), "\n", "\n"]
    for place, term in enumerate(terms):
        above, _, mark, rest = texts[place : place + 4]
        if not (above == "\n" and len(term.text) == 1 and term.means("number") and mark in ".)" and rest != "\n"):
            yield term


def _split(terms: Iterable[Term]) -> Iterator[Clause]:
    clause, sentence, has_ended = Clause([], 0, opens_line=True), 0, True
    for term in terms:
        is_mark = term.text in _ENDS_SENTENCE or term.text in _ENDS_CLAUSE
        ends_sentence = term.text in _ENDS_SENTENCE
        sentence += ends_sentence and not has_ended
        has_ended = ends_sentence or (has_ended and is_mark)
        if clause.terms and (is_mark or term.means("conjunction") or _begins_afresh(clause, term)):
            clause.ending = term.text if is_mark else ""
            yield clause
            clause = Clause([], sentence)
        if not clause.terms:
            clause.sentence = sentence
        clause.opens_line |= term.text == "\n"
        if not is_mark:
            clause.terms.append(term)
    if clause.terms:
        yield clause


def _begins_afresh(clause: Clause, term: Term) -> bool:
    """Where dictation leaves a comma out: before a new subject, or a second thought."""
    if not clause.strays() or clause.has(
        *_BARS_WHAT_FOLLOWS, *_BARS_THE_CLAUSE, "hedge", "likely", "permission", "tell", "show", "approve"
    ):
        return False
    last = clause.terms[-1]
    if clause.terms[0].means("not") and last.text == "it" and term.means("move", "withdraw", "stand", "attack"):
        return True  # "Not worth it, pull back"
    if term.means("correction", "retraction") and not term.means("harmless", "not", "drop"):
        return not last.means("not")
    is_subject = term.text.split()[0] in ("i", "we", "he", "she") or term.text in ("it was", "it is")
    return is_subject and bool(last.senses) and not last.means(*_LEADS_ON) and last.text not in ("as", "like", "say")


def _soften_label(clause: Clause) -> None:
    """The "Who:" or "Unit:" of a form asks nothing, and needs no explaining."""
    colon = next((place for place, term in enumerate(clause.terms[: _LONGEST_LABEL + 1]) if term.text == ":"), 0)
    if clause.opens_line and 0 < colon < len(clause.terms) - 1:
        for place, term in enumerate(clause.terms[:colon]):
            if not term.senses or term.means("asking", "army_label", "roster"):
                clause.terms[place] = replace(term, senses=(term.senses - {"asking"}) | {"filler"})


def _spread_conditions(clauses: list[Clause]) -> None:
    is_under_heading = False
    for clause in clauses:
        place = clause.neighbours.index(clause)
        is_conditional = any(map(_is_condition, clause.neighbours[max(0, place - 3) : place]))
        clause.is_under_condition = is_under_heading or (is_conditional and not clause.terms[0].means("contrast"))
        if clause.is_heading:
            is_under_heading = any(_casts_doubt_below(one) for one in clause.neighbours[-5:])


def _casts_doubt_below(clause: Clause) -> bool:
    return (
        clause.has("supposing", "hearsay", "retraction", "unplayed", "not", *_BARS_THE_CLAUSE) and not clause.is_polite
    )


def _is_condition(clause: Clause) -> bool:
    if clause.terms[0].text == "one more":  # "One more no-show and he is out", but not "One more thing, attack"
        return not clause.ending
    opening = next((term for term in clause.terms if not term.is_neutral), None)
    is_advice = opening is not None and opening.text == "should" and opening is not clause.terms[0]
    return opening is not None and opening.text in _CONDITIONS and not is_advice


def _mark_signature(clauses: list[Clause]) -> None:
    """From a line that holds only a sign-off or the writer's name, unless the message opens with it."""
    is_signed = has_begun = False
    for clause in clauses:
        if clause.terms[0].means("postscript"):
            is_signed = False
        elif clause.opens_line and has_begun:
            is_signed |= _is_name_alone(clause) or _is_sign_off(clause)
        clause.is_signature = is_signed
        has_begun |= bool(clause.strays()) and not clause.is_address


def _is_name_alone(clause: Clause) -> bool:
    """Any name will do, since people sign with more than the one that we know."""
    words = [term for term in clause.terms if not term.means("mark")]
    is_own = all((term.means("person") and term.means("me")) or term.means("referee") for term in words)
    is_any = len(words) <= 3 and all(term.is_capitalised and not term.means("hex", "node", "number") for term in words)
    is_strange = any(not term.senses for term in words)
    return (
        (is_own or (is_any and is_strange))
        and clause.ending in ("\n", "")
        and all(term.text != ":" for term in clause.terms)
    )


def _is_sign_off(clause: Clause) -> bool:
    is_short = len(clause.neighbours) <= 2 and all(
        not term.senses or term.means("person") for one in clause.neighbours for term in one.strays()
    )
    return clause.terms[0].means("sign_off") and is_short and len(clause.strays()) <= 1
