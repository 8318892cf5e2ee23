"""A message's clauses, and whether what each says is asserted, denied, asked or supposed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from parser.english.interpreter.terms import Term

_ENDS_SENTENCE = (".", "!", "?", "\n", "...")
_ENDS_CLAUSE = (",", ";", "-", "(", ")")
_BARS_WHAT_FOLLOWS = ("asking", "supposing", "hearsay", "idiom")
_BARS_THE_CLAUSE = ("later", "elsewhere")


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
    def is_polite(self) -> bool:
        """ "Can you move it?" and "Could it go there, please?" are no questions."""
        is_request = any(term.means("request") or term.text.endswith(" you") for term in self.terms[:3])
        return (is_request and not self.has("asking")) or any(
            t.text == "please" for c in self.neighbours for t in c.terms
        )

    @property
    def is_question(self) -> bool:
        return self.ending == "?" and not self.is_polite and not self.has("permission")

    def asserts(self, term: Term) -> bool:
        """Whether the writer says this of here and now, be it with a "not"."""
        barring = [one for one in self.before(term) if one.means(*_BARS_WHAT_FOLLOWS)]
        if self.is_polite:
            barring = [one for one in barring if one.text not in ("could", "would")]
        if any(one.means("permission") for one in self.before(term)):
            barring = [one for one in barring if not one.means("asking")]
        is_barred = any(one.means(*_BARS_THE_CLAUSE) for one in self.terms if one is not term)
        return not (barring or is_barred or self.is_question or self.is_under_condition)

    def denies(self, term: Term) -> bool:
        """ "No retreat" is denied, and "no I won" is not."""
        before = self.before(term)
        pairs = zip(before, [*before[1:], term], strict=False)
        denials = [
            one for one, following in pairs if one.means("not") and not (one.text == "no" and _opens_clause(following))
        ]
        return len(denials) % 2 == 1

    def affirmed(self, *senses: str) -> list[Term]:
        return [term for term in self.every(*senses) if self.asserts(term) and not self.denies(term)]

    def denied(self, *senses: str) -> list[Term]:
        return [term for term in self.every(*senses) if self.asserts(term) and self.denies(term)]

    def is_future(self, term: Term) -> bool:
        return any(one.means("future") for one in self.before(term))

    @property
    def is_hedged(self) -> bool:
        supposing = [
            term for term in self.every("supposing") if not (self.is_polite and term.text in ("could", "would"))
        ]
        return bool(supposing) or self.has("hedge", "permission", "hearsay") or self.is_in_marks


def _opens_clause(term: Term) -> bool:
    return term.means("me", "them", "army", "correction") or term.text.split()[0] in ("it", "that", "this", "the", "we")


def clauses_of(terms: Iterable[Term]) -> list[Clause]:
    clauses = list(_split(terms))
    sentences: dict[int, list[Clause]] = {}
    for clause in clauses:
        clause.neighbours = sentences.setdefault(clause.sentence, [])
        clause.neighbours.append(clause)
    _spread_conditions(clauses)
    _mark_signature(clauses)
    return clauses


def _split(terms: Iterable[Term]) -> Iterator[Clause]:
    clause, sentence = Clause([], 0, opens_line=True), 0
    for term in terms:
        is_mark = term.text in _ENDS_SENTENCE or term.text in _ENDS_CLAUSE
        if clause.terms and (is_mark or term.means("conjunction")):
            clause.ending = term.text if is_mark else ""
            yield clause
            sentence += term.text in _ENDS_SENTENCE
            clause = Clause([], sentence)
        elif term.text in _ENDS_SENTENCE and not clause.terms:
            sentence += 1
            clause.sentence = sentence
        clause.opens_line |= term.text == "\n"
        is_list_number = clause.opens_line and not clause.terms and term.means("number") and term.text in "123456789"
        if not is_mark:
            clause.terms.append(
                Term(term.text, term.senses | {"filler"}, term.start, term.end, term.value) if is_list_number else term
            )
    if clause.terms:
        yield clause


def _spread_conditions(clauses: list[Clause]) -> None:
    is_under_heading = False
    for clause in clauses:
        earlier = clause.neighbours[: clause.neighbours.index(clause)]
        is_conditional = any(_is_condition(one) for one in earlier[-3:]) and not clause.terms[0].means("contrast")
        clause.is_under_condition = is_under_heading or is_conditional
        if clause.is_heading:
            is_under_heading = any(
                one.has("supposing", "hearsay", "retraction", "unplayed", *_BARS_THE_CLAUSE) and not one.is_polite
                for one in clause.neighbours
            )


def _is_condition(clause: Clause) -> bool:
    opening = next((term for term in clause.terms if not term.is_neutral), None)
    return opening is not None and opening.text in ("if", "unless", "once", "when", "provided", "assuming", "suppose")


def _mark_signature(clauses: list[Clause]) -> None:
    """From a line that holds only a sign-off or the writer's name, unless the message opens with it."""
    is_signed = False
    for place, clause in enumerate(clauses):
        if clause.opens_line and clause.terms[0].text in ("ps", "p"):
            is_signed = False
        elif clause.opens_line and any(one.strays() for one in clauses[:place][-50:]):
            is_own_name = all(
                (term.means("person") and term.means("me")) or term.means("referee") for term in clause.terms
            )
            is_signed |= (is_own_name and clause.ending in ("\n", "")) or (
                clause.terms[0].means("sign_off") and len(clause.neighbours) <= 2 and len(clause.strays()) <= 1
            )
        clause.is_signature = is_signed
