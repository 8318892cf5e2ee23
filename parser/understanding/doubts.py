"""Weighing the rest of a message against the orders found in it. A wrong act costs far more than a question."""

from parser.english.interpreter.clauses import Clause
from parser.understanding.findings import Finding

_CASTS_DOUBT_ANYWHERE = ("retraction", "elsewhere", "hedge")
_QUALIFIES = ("not", "caution", "supposing", "later", "correction", "hearsay", "asking", "permission", "wrong")
_SHORT = 4  # unexplained terms, in a remark that can hardly be about anything but the order


def remarks_beside(findings: list[Finding], clauses: list[Clause]) -> list[Clause]:
    """The clauses that say something, and that no order accounts for."""
    read = {clause for finding in findings for clause in finding.meaning.clauses}
    return [clause for clause in clauses if clause not in read and _says_something(clause)]


def _says_something(clause: Clause) -> bool:
    if clause.is_signature:
        return clause.has("retraction") and len(clause.strays("retraction")) < 2 and len(clause.neighbours) < 3
    return (
        bool(clause.strays("yes", "campaign"))
        or clause.has("retraction")
        or (clause.ending == "?" and not clause.is_polite)
    )


def is_retracted(acts: list[Finding], remarks: list[Clause]) -> bool:
    """ "Scrap that", behind the last order."""
    last = max(finding.start for finding in acts)
    behind = [clause for clause in remarks if clause.start > last and not clause.is_under_condition]
    return any(
        clause.affirmed("retraction") and len(clause.strays("retraction", "correction")) < 2 for clause in behind
    )


def is_in_doubt(finding: Finding, remarks: list[Clause]) -> bool:
    meaning = finding.meaning
    if meaning.is_doubtful or (not finding.exact and any(clause.is_in_marks for clause in meaning.clauses)):
        return True
    if meaning.support == "bare":
        return any(clause.strays("yes", "correction") or clause.ending == "?" for clause in remarks)
    return any(_casts_doubt(clause, finding) for clause in remarks)


def _casts_doubt(remark: Clause, finding: Finding) -> bool:
    meaning = finding.meaning
    sentences = {clause.sentence for clause in meaning.clauses}
    is_behind, is_short = remark.start > finding.start, len(remark.strays()) <= _SHORT
    is_beside = not sentences or min(sentences) - 1 <= remark.sentence <= max(sentences) + 1
    if any(not term.is_neutral for term in remark.every(*meaning.reads)) or remark.has("retraction"):
        return True
    if remark.has(*_CASTS_DOUBT_ANYWHERE) and (is_beside or meaning.support != "anchored"):
        return True
    if not _qualifies(remark):
        return False
    if remark.is_heading and is_beside and not is_behind:
        return not remark.is_polite
    if meaning.support == "anchored":
        return (is_behind and is_beside and is_short) or remark.sentence in sentences
    return is_behind or is_beside


def _qualifies(remark: Clause) -> bool:
    """A question about some other order is a matter of its own."""
    is_question = remark.is_question and not remark.has("approve", "dispute")
    return is_question or any(not term.is_neutral or term.means("caution") for term in remark.every(*_QUALIFIES))
