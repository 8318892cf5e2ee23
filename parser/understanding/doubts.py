"""Weighing the rest of a message against the orders found in it. A wrong act costs far more than a question."""

import re

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.terms import Term
from parser.understanding.findings import Finding

_QUALIFIES = listed("caution supposing correction hearsay asking permission wrong hedge elsewhere unplayed")
_ABOUT_THE_ORDER = listed("game report orders move attack army approve won lost step this_turn ready")
_ANNOUNCING = listed("orders this_turn step game report pending force fleet move yes campaign correction roster ready")
_PRONOUNS = ("it", "this", "that", "them", "these", "those")
_SHORT = 4  # unexplained terms, in a remark that can hardly be about anything but the order


def remarks_beside(findings: list[Finding], clauses: list[Clause]) -> list[Clause]:
    """The clauses that say something, and that no order accounts for."""
    enquiries = [finding for finding in findings if finding.is_enquiry and not finding.exact]
    read = {clause for finding in findings for clause in finding.meaning.clauses}
    read -= {clause for finding in enquiries for clause in finding.meaning.clauses if clause.leads_in}
    return [clause for clause in clauses if clause not in read and _says_something(clause)]


def _says_something(clause: Clause) -> bool:
    if clause.is_signature:
        return clause.has("retraction") and len(clause.strays("retraction")) < 2 and len(clause.neighbours) < 3
    strays = [term for term in clause.strays("yes", "campaign", "everyone") if term.text != "sorry"]
    strays += clause.every("arranging")
    return (bool(strays) and not clause.is_address) or clause.has("retraction") or clause.is_question


def is_retracted(acts: list[Finding], remarks: list[Clause]) -> bool:
    """ "Scrap that", behind the last order."""
    last = max(finding.start for finding in acts)
    behind = [clause for clause in remarks if clause.start > last and not clause.is_under_condition]
    is_conceded = any(
        term.text.startswith("conce") for one in acts for clause in one.meaning.clauses for term in clause.terms
    )
    if (
        all(finding.meaning.subject == "result" for finding in acts)
        and not is_conceded
        and any(one.affirmed("unplayed") for one in remarks)
    ):
        return True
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
    corrections = (
        term
        for clause in clauses
        for term in clause.every("correction")
        if not term.means("harmless")
        and (term.text != "no" or len(clause.terms) == 1 or clause.has("number", "hex", "node"))
    )
    is_corrected = any(term.start > first for term in corrections)
    if finding.meaning.support == "explicit":
        is_corrected |= any(one.has("not") and not one.has("node", "hex", "number") for one in clauses[1:])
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
    subject = finding.meaning.subject
    if subject == "result":
        return any(remark in clause.neighbours for clause in finding.meaning.clauses) and not _is_of_the_game(remark)
    is_of_the_game = subject == "answer" and any(
        one.has("game", "won", "lost", "beat", "replay") for one in remark.neighbours
    )
    return not is_of_the_game or remark.has("asking", "not", "later") or _qualifies(remark)


def _is_of_the_game(remark: Clause) -> bool:
    return remark.has("game", "won", "lost", "beat", "them", "army", "hex", "node", "force", "losses", "score")


def _casts_doubt(remark: Clause, finding: Finding) -> bool:
    meaning = finding.meaning
    sentences = {clause.sentence for clause in meaning.clauses}
    is_behind, is_short = remark.start > finding.start, len(remark.strays()) <= _SHORT
    is_beside = not sentences or min(sentences) - 1 <= remark.sentence <= max(sentences) + 1
    if not is_behind and is_beside and remark.neighbours[-1].leads_in and not _only_announces(remark):
        return True
    if not is_behind and is_beside and finding.exact and remark.has("not") and remark.has("perform", "orders"):
        return True  # "Things not to do"
    mentions = [term for term in remark.every(*meaning.reads) if not term.is_neutral]
    if meaning.subject == "result" and _tells_of_the_fighting(remark):
        mentions = [term for term in mentions if term.means("number", "unplayed")]
    if mentions:
        return not all(_is_set_aside(remark, term, finding) for term in mentions)
    if remark.has("retraction") and (is_behind or not meaning.order.startswith("drop")):
        return True
    if meaning.subject == "result" and is_behind and _may_be_of_another_game(remark, is_next=is_beside):
        return True
    if meaning.order.startswith("approve") and not finding.exact and _may_agree_to_something_else(remark, finding):
        return True
    is_elsewhere = any(not term.means("harmless") for term in remark.every("elsewhere", "hedge"))
    if is_elsewhere and meaning.support != "explicit" and (is_beside or meaning.support != "anchored"):
        return True
    if (
        finding.exact
        and meaning.subject == "result"
        and not is_beside
        and not remark.has("correction", "wrong", "later")
    ):
        return False  # a write-up is full of "if" and "but"
    if not _qualifies(remark) or (
        meaning.support != "bare" and remark.sentence not in sentences and _is_small_talk(remark)
    ):
        return False
    if not is_behind:
        is_mulling = any(not term.means("harmless") for term in remark.every("supposing", "hearsay", "later"))
        is_near = remark.sentence in sentences or (
            is_short and remark is remark.neighbours[-1] and remark.has("supposing")
        )
        return is_beside and is_mulling and is_near
    if remark.sentence in sentences or (is_beside and is_short):
        return True
    return (
        remark.has(*_ABOUT_THE_ORDER) or _speaks_of_it(remark) or (is_beside and meaning.support in ("plain", "bare"))
    )


def _may_agree_to_something_else(remark: Clause, finding: Finding) -> bool:
    """ "Agreed, the hall was freezing", and "Right. I will look at the report tonight"."""
    clauses = finding.meaning.clauses
    if any(clause.has("report", "game", "won", "lost", "beat", "drew", "army") for clause in clauses):
        return False
    is_aside = any(not term.senses for term in remark.terms) and not _is_of_the_game(remark)
    is_in_its_sentence = any(remark in clause.neighbours for clause in clauses)
    return (is_aside and is_in_its_sentence) or (remark.has("report") and remark.has("future", "later"))


def _tells_of_the_fighting(remark: Clause) -> bool:
    """Something other than the game is won, lost or destroyed in it."""
    return any(not term.senses for term in remark.terms) and not remark.has("game", "correction", "elsewhere", "not")


def _only_announces(lead_in: Clause) -> bool:
    """ "My orders for this turn:" does, and "My crib sheet:" does not."""
    strays = lead_in.strays(*_ANNOUNCING)
    is_colour = all(not term.senses or term.means("harmless") for term in strays) and not lead_in.has(
        "third_party", "relation"
    )
    return not strays or (
        is_colour and any(one.has("orders", "this_turn", "game") or one.has_please for one in lead_in.neighbours)
    )


def _is_set_aside(remark: Clause, term: Term, finding: Finding) -> bool:
    """What the writer has decided against: "Bob says attack G8. Fleet to F5", and "to E7, not F5"."""
    if remark.start < finding.start:
        return (
            (not remark.asserts(term) or remark.denies(term) or remark.is_hedged)
            and not remark.is_heading
            and not term.means("unplayed")
        )
    values = term.value if isinstance(term.value, tuple) else (term.value,)
    is_other = term.value is not None and not any(
        str(value).casefold() in finding.meaning.order.casefold() for value in values
    )
    return is_other and remark.denies(term)


def _may_be_of_another_game(remark: Clause, *, is_next: bool) -> bool:
    """ "I won! The raffle", and "We play on the 9th"."""
    is_to_come = remark.has("arranging") and remark.has("date", "future", "later")
    if (is_to_come or (remark.has("date") and remark.is_question)) and not remark.has("replay"):
        return True
    is_a_thing = remark.terms[0].text in ("the", "a", "an", "at", "in") or not remark.has("me")
    is_a_thing |= remark.opens_line and remark.terms[0].means("determiner") and not remark.terms[0].is_capitalised
    is_fragment = is_a_thing and not remark.has("is") and any(not term.senses for term in remark.terms)
    return is_next and is_fragment and not _is_of_the_game(remark)


def _is_small_talk(remark: Clause) -> bool:
    """A sentence about something that we have no words for, which does not point back at the order."""
    sentence = remark.neighbours[:20]
    terms = [term for clause in sentence for term in clause.terms]
    points_back = any(word in (*_PRONOUNS, "if", "unless") for term in terms for word in term.text.split())
    is_of_the_order = any(clause.has(*_ABOUT_THE_ORDER, "correction", "wrong", "hedge") for clause in sentence)
    is_afterthought = terms[0].means("conjunction", "not", "caution", "supposing")
    return any(not term.senses for term in terms) and not (points_back or is_of_the_order or is_afterthought)


def _speaks_of_it(remark: Clause) -> bool:
    """ "Do not do that until Friday", however far down."""
    has_pronoun = any(word in _PRONOUNS for term in remark.terms for word in term.text.split())
    return has_pronoun and remark.has("not", "later", "supposing", "correction") and len(remark.strays()) <= _SHORT


def _qualifies(remark: Clause) -> bool:
    """A question about some other order is a matter of its own, and so is a "not" about the weather."""
    if remark.is_question and not remark.has("approve", "dispute"):
        return True
    if remark.has("not") and (len(remark.strays("not")) <= 1 or remark.has(*_ABOUT_THE_ORDER)):
        return any(not term.is_neutral for term in remark.every("not"))
    if remark.has("later") and not remark.has("losses") and (len(remark.strays("later")) <= 1 or _speaks_of_it(remark)):
        return True
    terms = [term for term in remark.every(*_QUALIFIES) if not term.means("harmless")]
    return any(not term.is_neutral or term.means("caution") for term in terms)
