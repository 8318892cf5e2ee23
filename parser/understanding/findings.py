"""Every order that a message may hold, exact or not, once each and in the order in which they can be run."""

from dataclasses import dataclass, replace

from engine.core.actions import Accept, Action, DisputeReport, Join
from engine.rulesets import declaration_of
from parser.english.interpreter.meanings import Meaning, Reader, Text
from parser.english.interpreter.readers import (
    agreement,
    awards,
    blocks,
    casualty_lines,
    defence,
    dropping,
    enquiries,
    framed,
    joining,
    late_answers,
    marches,
    members,
    offers,
    openings,
    pauses,
    readiness,
    refereeing,
    reports,
    rulings,
    turns,
)
from parser.english.interpreter.situation import Situation
from parser.english.sentences import action_of
from parser.understanding.message import Message, Placed
from parser.understanding.plain import is_whole_order
from parser.understanding.proxies import proxy_lines, read_for_armies

_READERS: tuple[Reader, ...] = (
    agreement.read,
    blocks.read,
    casualty_lines.read,
    joining.read,
    reports.read,
    rulings.read,
    marches.read,
    turns.read,
    dropping.read,
    readiness.read,
    defence.read,
    late_answers.read,
    offers.read,
    members.read,
    refereeing.read,
    pauses.read,
    awards.read,
    enquiries.read,
)
_RUN_FIRST, _RUN_LAST = ("drop",), ("losses", "else", "ready")


@dataclass(eq=False)
class Finding:
    meaning: Meaning
    start: int
    exact: Placed | None = None  # if the grammar has it in just these words
    instead: Meaning | None = None  # another reading of those words, in case the campaign has no such names

    @property
    def action(self) -> Action | None:
        return self.exact.statement.action if self.exact else action_of(self.meaning.order)

    @property
    def as_a_sentence(self) -> str:
        return (self.instead if self.instead and not self.instead.is_doubtful else self.meaning).order

    @property
    def is_enquiry(self) -> bool:
        return self.action is not None and declaration_of(type(self.action)).question


def findings_in(message: Message, situation: Situation) -> list[Finding]:
    meanings = _with_proxy_lines(_meanings_in(message.text, situation), message, situation)
    owners = [meaning for meaning in meanings if meaning.owns_clauses][:1]
    owned = {clause for owner in owners for clause in owner.clauses}
    meanings = owners + [meaning for meaning in meanings if owned.isdisjoint(meaning.clauses)]
    findings = [Finding(meaning, meaning.clauses[0].start) for meaning in meanings]
    for placed in message.statements:
        findings = _with_statement(findings, placed, message)
    findings = _once_each(sorted(findings, key=lambda one: one.start))
    acts = {clause for one in findings if not one.is_enquiry for clause in one.meaning.clauses}
    findings = [one for one in findings if one.exact or not one.is_enquiry or acts.isdisjoint(one.meaning.clauses)]
    return findings if all(one.exact for one in findings) else sorted(findings, key=_turn_to_run)


def _meanings_in(text: Text, situation: Situation) -> list[Meaning]:
    meanings = [meaning for read in _READERS for meaning in read(text, situation)]
    meanings = framed.among(openings.applied(meanings, text), text, situation)
    return [meaning for meaning in meanings if _is_for_us(meaning, text, situation)]


def _with_proxy_lines(meanings: list[Meaning], message: Message, situation: Situation) -> list[Meaning]:
    """What stands behind "as Rust Host:" is never the referee's own order, unless it is the text of one."""
    lines = list(proxy_lines(message.text, situation))
    theirs = {clause for line in lines for clause in line.clauses}
    own = [one for one in meanings if theirs.isdisjoint(one.clauses[:1] if one.owns_clauses else one.clauses)]
    exact = [placed for placed in message.statements if placed.is_whole]
    loose = [line for line in lines if not any(placed.holds(line.clauses[0]) for placed in exact)]
    return [*own, *read_for_armies(loose, message.text, situation, _meanings_in)]


def _is_for_us(meaning: Meaning, text: Text, situation: Situation) -> bool:
    """Not an out-of-office reply, a motto in a signature, or a "yes" or a question to the person who is answered."""
    if any(term.means("away") for term in text.every("office")):
        return False
    if all(clause.is_signature for clause in meaning.clauses):
        meaning.is_doubtful = True
        return meaning.support == "explicit" or any(
            clause.terms[0].text in ("i", "we", "and") for clause in meaning.clauses
        )
    action = action_of(meaning.order)
    is_enquiry = action is not None and declaration_of(type(action)).question
    return not (situation.answers_person and (is_enquiry or meaning.support == "bare"))


def _with_statement(findings: list[Finding], placed: Placed, message: Message) -> list[Finding]:
    """The grammar's reading of a whole order wins, unless the lines around it change what it says."""
    clauses = [clause for clause in message.text.clauses if placed.holds(clause)]
    touching = [one for one in findings if not one.exact and any(map(placed.holds, one.meaning.clauses))]
    if not placed.is_whole:
        is_chat = placed.statement.action is None and _is_prose(placed, message)
        is_chat |= isinstance(placed.statement.action, Accept) and is_whole_order(placed.statement)
        is_doubtful = placed.statement.action is not None and not is_whole_order(placed.statement)
        meaning = Meaning(placed.lines, clauses, support="anchored", is_doubtful=is_doubtful)
        if (
            is_doubtful
            and len(touching) == 1
            and isinstance(placed.statement.action, Join)
            and touching[0].meaning.is_doubtful
        ):
            touching[0].meaning.others = [placed.lines]  # the name may really run on
        return findings if touching or is_chat else [*findings, Finding(meaning, placed.start, placed)]
    wider = [one for one in touching if not all(map(placed.holds, one.meaning.clauses))]
    changed = [one for one in wider if not is_same_order(one.action, placed.statement.action)]
    if changed and all(type(one.action) is type(placed.statement.action) for one in changed):
        return findings
    meaning = Meaning(placed.lines, clauses, support="anchored", is_doubtful=bool(changed))
    touching = [one for one in touching if one not in changed]
    for one in (one for one in touching if type(one.action) is type(placed.statement.action)):
        meaning = replace(meaning, subject=one.meaning.subject, reads=one.meaning.reads)
        meaning.support = "explicit" if one.meaning.support == "explicit" else meaning.support
        meaning.clauses = list(dict.fromkeys(meaning.clauses + one.meaning.clauses))
    instead = touching[0].meaning if len(touching) == 1 else None
    return [*(one for one in findings if one not in touching), Finding(meaning, placed.start, placed, instead)]


def _is_prose(placed: Placed, message: Message) -> bool:
    """It only happens to begin with the verb of an order."""
    terms = [term for clause in message.text.clauses if placed.holds(clause) for term in clause.terms]
    is_nothing = terms[-1].text in ("none", "nothing", "no", "nil") if terms else False  # in a form
    is_chatty = len(message.statements) == 1 and sum(not term.senses for term in terms) > 1
    is_chatty |= any(term.means("retraction", "correction") and not term.means("harmless") for term in terms[:3])
    return (is_nothing or is_chatty) and not any(term.means("hex", "node") for term in terms)


def is_same_order(interpreted: Action | None, exact: Action | None) -> bool:
    """The interpreter fills in what an exact order may leave out."""
    if interpreted is None or exact is None or type(interpreted) is not type(exact):
        return False
    if isinstance(exact, DisputeReport):  # the interpreter takes the whole message for its reason
        return True
    given = ((getattr(exact, field), getattr(interpreted, field)) for field in exact.__struct_fields__)
    return all(typed is None or str(typed).casefold() == str(filled).casefold() for typed, filled in given)


def _once_each(findings: list[Finding]) -> list[Finding]:
    """Of two on one subject the later stands, and it is in doubt if they differ."""
    kept: list[Finding] = []
    for finding in findings:
        subject = finding.meaning.subject
        earlier = next((one for one in kept if subject and one.meaning.subject == subject), None)
        if earlier is None or (earlier.exact and finding.exact):
            kept.append(finding)
            continue
        first, second = earlier.meaning, finding.meaning
        agree = is_same_order(finding.action, earlier.action) or is_same_order(earlier.action, finding.action)
        if not agree and _is_part_of_a_story(finding, earlier):
            continue
        if not agree and second.support == "bare" != first.support and not finding.exact:
            finding = Finding(replace(first), earlier.start, earlier.exact)  # an afterthought's "sure" decides nothing
            first = second
        if agree and (earlier.exact or first.order == second.order) and not finding.exact:
            finding = Finding(replace(first), earlier.start, earlier.exact)
        finding.meaning.is_doubtful = not agree or (first.is_doubtful and second.is_doubtful)
        finding.meaning.clauses = earlier.meaning.clauses + second.clauses
        if agree and finding.meaning.support == "bare":
            finding.meaning.support = max(first.support, second.support, key=lambda support: support != "bare")
        kept[kept.index(earlier)] = finding
    return kept


def _is_part_of_a_story(finding: Finding, earlier: Finding) -> bool:
    """ "Bo charged the mill and lost half his guard", under a result that was plainly given."""
    is_corrected = any(one.has("correction") for one in finding.meaning.clauses[0].neighbours)
    is_vague = finding.meaning.is_doubtful and not earlier.meaning.is_doubtful and not is_corrected
    return is_vague and finding.meaning.subject == "result" and len(finding.meaning.clauses[0].strays()) > 2


def _turn_to_run(finding: Finding) -> int:
    verb = finding.meaning.order.split()[0].lower()
    return -1 if verb in _RUN_FIRST else 1 + _RUN_LAST.index(verb) if verb in _RUN_LAST else 0
