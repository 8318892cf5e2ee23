"""Weighing the rest of a message against the orders found in it. A wrong act costs far more than a question."""

import re

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.terms import Term
from parser.understanding import remarks as kinds
from parser.understanding.findings import Finding

_LEAST_POINTS = 20  # beside a result, a smaller number is a score, or counts turns


def is_retracted(acts: list[Finding], remarks: list[Clause]) -> bool:
    """ "Scrap that", behind the last order; or a result, and word that the game has not been played."""
    words = (term.text for finding in acts for clause in finding.meaning.clauses for term in clause.terms)
    is_played = all(one.meaning.subject == "result" for one in acts) and not any(
        word.startswith("conce") for word in words
    )
    if is_played and any(remark.affirmed("unplayed") for remark in remarks):
        return True
    last = max(finding.start for finding in acts)
    behind = [remark for remark in remarks if remark.start > last and not remark.is_under_condition]
    return any(one.affirmed("retraction") and len(one.strays("retraction", "correction")) < 2 for one in behind)


def is_in_doubt(finding: Finding, findings: list[Finding], remarks: list[Clause]) -> bool:
    meaning = finding.meaning
    has_free_text = meaning.owns_clauses or meaning.order.startswith("dispute")
    if not (finding.exact or has_free_text) and (_is_in_two_minds(finding) or _drops_an_amount(finding, findings)):
        return True
    return meaning.is_doubtful or any(_Remark(remark, finding).casts_doubt for remark in remarks)


def _is_in_two_minds(finding: Finding) -> bool:
    """A correction within its own words, or marks around them."""
    clauses = finding.meaning.clauses
    first = min((term.start for clause in clauses for term in clause.strays("correction")), default=0)
    if any(term.start > first and _corrects(clause, term) for clause in clauses for term in clause.every("correction")):
        return True
    denials = [clause for clause in clauses[1:] if clause.has("not") and not clause.has("node", "hex", "number")]
    return (bool(denials) and finding.meaning.support == "explicit") or any(clause.is_in_marks for clause in clauses)


def _corrects(clause: Clause, term: Term) -> bool:
    is_mere_denial = term.text == "no" and len(clause.terms) > 1 and not clause.has("number", "hex", "node")
    return not term.means("harmless") and not is_mere_denial


def _drops_an_amount(finding: Finding, findings: list[Finding]) -> bool:
    if not {"number", "days"} & set(finding.meaning.reads):
        return False
    used = {int(number) for one in findings for number in re.findall(r"\b\d{1,9}\b", one.meaning.order)}
    amounts = (term for clause in finding.meaning.clauses for term in clause.every("number") if not term.is_neutral)
    least = _LEAST_POINTS if finding.meaning.subject in ("result", "answer") else 0
    return any(term.value >= least and term.value not in used for term in amounts)


class _Remark:
    """One remark, as it stands to one order. The less that the order rests on, the further off a remark can count."""

    def __init__(self, clause: Clause, finding: Finding) -> None:
        sentences = {one.sentence for one in finding.meaning.clauses}
        self._clause, self._finding, self._meaning = clause, finding, finding.meaning
        self._is_behind = clause.start > finding.start
        self._shares_sentence = clause.sentence in sentences
        self._is_beside = not sentences or min(sentences) - 1 <= clause.sentence <= max(sentences) + 1

    @property
    def casts_doubt(self) -> bool:
        if self._may_be_what_a_lone_word_is_about or self._only_quotes_the_order:
            return True
        if mentions := self._other_values():
            return not all(map(self._is_set_aside, mentions))
        return self._takes_back or self._is_of_another_game or self._may_be_what_is_agreed or self._qualifies

    @property
    def _may_be_what_a_lone_word_is_about(self) -> bool:
        """A lone "yes" may be to anything, and a lone "lost" about anything, unless the rest is talk of the game."""
        clause, subject = self._clause, self._meaning.subject
        if self._meaning.support != "bare":
            return False
        if subject == "result":
            return self._shares_sentence and not kinds.is_of_the_game(clause)
        is_of_the_game = any(one.has("game", "won", "lost", "beat", "replay") for one in clause.neighbours[:20])
        return (
            not (subject == "answer" and is_of_the_game)
            or clause.has("asking", "not", "later")
            or kinds.qualifies(clause)
        )

    @property
    def _only_quotes_the_order(self) -> bool:
        clause = self._clause
        forbids = self._finding.exact is not None and clause.has("not") and clause.has("perform", "orders")
        return self._is_beside and not self._is_behind and (forbids or kinds.only_quotes_what_follows(clause))

    def _other_values(self) -> list[Term]:
        """Places, amounts and verbs of the order's own kind, which its reader did not use."""
        mentions = [term for term in self._clause.every(*self._meaning.reads) if not term.is_neutral]
        if self._meaning.subject == "result" and kinds.tells_of_the_fighting(self._clause):
            return [term for term in mentions if term.means("number", "unplayed")]
        return mentions

    def _is_set_aside(self, term: Term) -> bool:
        """What the writer has decided against: "Bob says attack G8. Fleet to F5", and "to E7, not F5"."""
        clause = self._clause
        values = term.value if isinstance(term.value, tuple) else (term.value,)
        is_in_the_order = any(str(value).casefold() in self._meaning.order.casefold() for value in values)
        if not self._is_behind:
            is_unmeant = not clause.asserts(term) or clause.denies(term) or clause.is_hedged
            is_unmeant |= term.means("node") and is_in_the_order  # "I fancy the Ford. March there"
            return is_unmeant and not clause.is_heading and not term.means("unplayed")
        return term.value is not None and not is_in_the_order and clause.denies(term)

    @property
    def _takes_back(self) -> bool:
        return self._clause.has("retraction") and (self._is_behind or not self._meaning.order.startswith("drop"))

    @property
    def _is_of_another_game(self) -> bool:
        clause, support = self._clause, self._meaning.support
        is_other = kinds.is_of_a_game_to_come(clause) or (self._is_beside and kinds.names_another_thing(clause))
        if is_other and self._meaning.subject == "result" and self._is_behind:
            return True
        is_in_reach = support != "explicit" and (self._is_beside or support != "anchored")
        return is_in_reach and kinds.has_serious(clause, "elsewhere", "hedge")

    @property
    def _may_be_what_is_agreed(self) -> bool:
        """ "Agreed, the hall was freezing", and "Right. I will look at the report tonight"."""
        clause, own = self._clause, self._meaning.clauses
        is_of_the_report = any(one.has("report", "game", "won", "lost", "beat", "drew", "army") for one in own)
        if self._finding.exact or is_of_the_report or not self._meaning.order.startswith("approve"):
            return False
        is_aside = self._shares_sentence and kinds.has_unknown_word(clause) and not kinds.is_of_the_game(clause)
        return is_aside or (clause.has("report") and clause.has("future", "later"))

    @property
    def _qualifies(self) -> bool:
        clause, support = self._clause, self._meaning.support
        is_write_up = self._finding.exact and self._meaning.subject == "result" and not self._is_beside
        if not kinds.qualifies(clause) or (is_write_up and not clause.has("correction", "wrong", "later")):
            return False
        if support != "bare" and not self._shares_sentence and kinds.is_small_talk(clause):
            return False
        if not self._is_behind:
            muses = kinds.is_short(clause) and clause is clause.neighbours[-1] and clause.has("supposing")
            is_near = self._shares_sentence or (self._is_beside and muses)
            return is_near and kinds.has_serious(clause, "supposing", "hearsay", "later")
        is_near = self._shares_sentence or (
            self._is_beside and (kinds.is_short(clause) or support in ("plain", "bare"))
        )
        return is_near or kinds.is_of_an_order(clause)
