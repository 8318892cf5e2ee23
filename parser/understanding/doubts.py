"""Weighing the rest of a message against the orders found in it. A wrong act costs far more than a question."""

import re

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.understanding.findings import Finding

_QUALIFIES = listed("caution supposing later correction hearsay asking permission wrong hedge elsewhere unplayed")
_ABOUT_THE_ORDER = listed("game report orders move attack army approve won lost step this_turn ready")
_SHORT = 4  # unexplained terms, in a remark that can hardly be about anything but the order


def remarks_beside(findings: list[Finding], clauses: list[Clause]) -> list[Clause]:
    """The clauses that say something, and that no order accounts for."""
    read = {clause for finding in findings for clause in finding.meaning.clauses}
    return [clause for clause in clauses if clause not in read and _says_something(clause)]


def _says_something(clause: Clause) -> bool:
    if clause.is_signature:
        return clause.has("retraction") and len(clause.strays("retraction")) < 2 and len(clause.neighbours) < 3
    strays = [term for term in clause.strays("yes", "campaign", "everyone") if term.text != "sorry"]
    return bool(strays) or clause.has("retraction") or clause.is_question


def is_retracted(acts: list[Finding], remarks: list[Clause]) -> bool:
    """ "Scrap that", behind the last order."""
    last = max(finding.start for finding in acts)
    behind = [clause for clause in remarks if clause.start > last and not clause.is_under_condition]
    return any(one.affirmed("retraction") and len(one.strays("retraction", "correction")) < 2 for one in behind)


def is_in_doubt(finding: Finding, findings: list[Finding], remarks: list[Clause]) -> bool:
    meaning = finding.meaning
    if meaning.is_doubtful:
        return True
    if (
        not finding.exact
        and not meaning.owns_clauses
        and (_is_in_two_minds(finding) or _drops_an_amount(finding, findings))
    ):
        return True
    if meaning.support == "bare" and any(_may_be_what_it_answers(remark, finding) for remark in remarks):
        return True
    return any(_casts_doubt(remark, finding) for remark in remarks)


def _is_in_two_minds(finding: Finding) -> bool:
    """A correction within its own words, or marks around them. A dispute's reason may say anything."""
    clauses = [] if finding.meaning.order.startswith("dispute") else finding.meaning.clauses
    first = min((term.start for clause in clauses for term in clause.strays("correction")), default=0)
    is_corrected = any(
        term.start > first and term.text != "sorry" for one in clauses for term in one.every("correction")
    )
    return is_corrected or any(clause.is_in_marks for clause in clauses)


def _drops_an_amount(finding: Finding, findings: list[Finding]) -> bool:
    if not {"number", "days"} & set(finding.meaning.reads):
        return False
    used = {int(number) for one in findings for number in re.findall(r"\b\d{1,9}\b", one.meaning.order)}
    amounts = (term for clause in finding.meaning.clauses for term in clause.every("number") if not term.is_neutral)
    least = 20 if finding.meaning.subject in ("result", "answer") else 0  # a score, or a count of turns
    return not finding.meaning.order.startswith("dispute") and any(least <= term.value not in used for term in amounts)


def _may_be_what_it_answers(remark: Clause, finding: Finding) -> bool:
    """A lone "yes" may be to anything, and a lone "lost" about anything, unless the rest is talk of the game."""
    is_in_its_sentence = any(remark in clause.neighbours for clause in finding.meaning.clauses)
    is_of_the_game = any(
        one.has("game", "won", "lost", "beat", "them", "army", "hex", "node", "force") for one in remark.neighbours
    )
    is_yes = finding.meaning.subject != "result"
    return (
        remark.is_question or (not is_of_the_game and (is_yes or is_in_its_sentence)) or (is_yes and _qualifies(remark))
    )


def _casts_doubt(remark: Clause, finding: Finding) -> bool:
    meaning = finding.meaning
    sentences = {clause.sentence for clause in meaning.clauses}
    is_behind, is_short = remark.start > finding.start, len(remark.strays()) <= _SHORT
    is_beside = not sentences or min(sentences) - 1 <= remark.sentence <= max(sentences) + 1
    if remark.has("retraction") or any(not term.is_neutral for term in remark.every(*meaning.reads)):
        return True
    is_elsewhere = any(not term.means("harmless") for term in remark.every("elsewhere", "hedge"))
    if is_elsewhere and meaning.support != "explicit" and (is_beside or meaning.support != "anchored"):
        return True
    if not _qualifies(remark):
        return False
    if not is_behind:
        is_mulling = remark.has("supposing", "hearsay", "later") and (is_short or remark.sentence in sentences)
        return is_beside and (is_mulling or (remark.is_heading and not remark.is_polite))
    if remark.sentence in sentences or (is_beside and is_short):
        return True
    return (
        remark.has(*_ABOUT_THE_ORDER) or _speaks_of_it(remark) or (is_beside and meaning.support in ("plain", "bare"))
    )


def _speaks_of_it(remark: Clause) -> bool:
    """ "Do not do that until Friday", however far down."""
    has_pronoun = any(word in ("it", "this", "that") for term in remark.terms for word in term.text.split())
    return has_pronoun and remark.has("not", "later", "supposing", "correction") and len(remark.strays()) <= _SHORT


def _qualifies(remark: Clause) -> bool:
    """A question about some other order is a matter of its own, and so is a "not" about the weather."""
    if remark.is_question and not remark.has("approve", "dispute"):
        return True
    if remark.has("not") and (len(remark.strays("not")) <= 1 or remark.has(*_ABOUT_THE_ORDER)):
        return any(not term.is_neutral for term in remark.every("not"))
    terms = [term for term in remark.every(*_QUALIFIES) if not term.means("harmless")]
    return any(not term.is_neutral or term.means("caution") for term in terms)
