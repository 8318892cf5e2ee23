"""The clauses that no order accounts for, and what kind of remark each is, taken by itself."""

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.understanding.findings import Finding

_QUALIFIES = listed("caution supposing correction hearsay asking permission wrong hedge elsewhere unplayed")
_OF_AN_ORDER = listed("game report orders move attack army approve won lost step this_turn ready")
_OF_THE_GAME = listed("game won lost beat them army hex node force losses score")
_ANNOUNCING = listed("orders this_turn step game report pending force fleet move yes campaign correction roster ready")
_PRONOUNS = {"it", "this", "that", "them", "these", "those"}
_SHORT = 4  # unexplained terms, in a remark that can hardly be about anything but the order


def remarks_beside(findings: list[Finding], clauses: list[Clause]) -> list[Clause]:
    """ "What I sent last year was", above an order, is a remark even though it reads as an enquiry."""
    enquiries = [finding for finding in findings if finding.is_enquiry and not finding.exact]
    read = {clause for finding in findings for clause in finding.meaning.clauses}
    read -= {clause for finding in enquiries for clause in finding.meaning.clauses if clause.leads_in}
    return [clause for clause in clauses if clause not in read and _says_something(clause)]


def _says_something(clause: Clause) -> bool:
    if clause.is_signature:
        return clause.has("retraction") and len(clause.strays("retraction")) < 2 and len(clause.neighbours) < 3
    strays = [term for term in clause.strays("yes", "campaign", "everyone") if term.text != "sorry"]
    has_matter = bool(strays) or clause.has("arranging")
    return (has_matter and not clause.is_address) or clause.has("retraction") or clause.is_question


def has_unknown_word(remark: Clause) -> bool:
    return any(not term.senses and len(term.text) > 1 for term in remark.terms)


def has_serious(remark: Clause, *senses: str) -> bool:
    """Not "I hope you are well", though that supposes."""
    return any(not term.means("harmless") for term in remark.every(*senses))


def is_short(remark: Clause) -> bool:
    return len(remark.strays()) <= _SHORT


def is_of_the_game(remark: Clause) -> bool:
    return remark.has(*_OF_THE_GAME)


def is_of_an_order(remark: Clause) -> bool:
    return remark.has(*_OF_AN_ORDER) or _points_back(remark)


def _words(*clauses: Clause) -> set[str]:
    return {word for clause in clauses for term in clause.terms for word in term.text.split()}


def _points_back(remark: Clause) -> bool:
    """ "Do not do that until Friday", however far down."""
    return (
        bool(_words(remark) & _PRONOUNS) and remark.has("not", "later", "supposing", "correction") and is_short(remark)
    )


def qualifies(remark: Clause) -> bool:
    """A question about some other order is a matter of its own, and so is a "not" about the weather."""
    if remark.is_question and not remark.has("approve", "dispute"):
        return True
    if remark.has("not") and (len(remark.strays("not")) <= 1 or remark.has(*_OF_AN_ORDER)):
        return any(not term.is_neutral for term in remark.every("not"))
    if remark.has("later") and not remark.has("losses") and (len(remark.strays("later")) <= 1 or _points_back(remark)):
        return True
    terms = [term for term in remark.every(*_QUALIFIES) if not term.means("harmless")]
    return any(not term.is_neutral or term.means("caution") for term in terms)


def is_small_talk(remark: Clause) -> bool:
    """A sentence about something that we have no words for, which does not point back at the order."""
    sentence = remark.neighbours[:20]
    points_back = bool(_words(*sentence) & {*_PRONOUNS, "if", "unless"})
    is_of_the_order = any(clause.has(*_OF_AN_ORDER, "correction", "wrong", "hedge") for clause in sentence)
    is_afterthought = sentence[0].terms[0].means("conjunction", "not", "caution", "supposing")
    return any(map(has_unknown_word, sentence)) and not (points_back or is_of_the_order or is_afterthought)


def tells_of_the_fighting(remark: Clause) -> bool:
    """Something other than the game is won, lost or destroyed in it."""
    return has_unknown_word(remark) and not remark.has("game", "correction", "elsewhere", "not")


def is_of_a_game_to_come(remark: Clause) -> bool:
    """ "We play on the 9th", or "Is Friday any use?"."""
    is_to_come = remark.has("arranging") and remark.has("date", "future", "later")
    return (is_to_come or (remark.has("date") and remark.is_question)) and not remark.has("replay")


def names_another_thing(remark: Clause) -> bool:
    """As "the raffle" does, behind "I won!"."""
    first = remark.terms[0]
    runs_on = remark.opens_line and first.means("determiner") and not first.is_capitalised
    is_a_thing = first.text in ("the", "a", "an", "at", "in") or not remark.has("me") or runs_on
    return is_a_thing and not remark.has("is") and has_unknown_word(remark) and not is_of_the_game(remark)


def only_quotes_what_follows(remark: Clause) -> bool:
    """ "My crib sheet:" does, and "My orders for this turn:" does not."""
    strays, sentence = remark.strays(*_ANNOUNCING), remark.neighbours[-20:]
    is_colour = all(not term.senses or term.means("harmless") for term in strays)
    is_own = not remark.has("third_party", "relation")
    announces = (
        is_colour and is_own and any(one.has("orders", "this_turn", "game") or one.has_please for one in sentence)
    )
    return sentence[-1].leads_in and bool(strays) and not announces
