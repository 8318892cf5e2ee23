"""Whether a post is for us. A thread is for talk, so most are not (C55)."""

import re

from msgspec.structs import replace

from engine.core.actions import Accept, Decline
from engine.core.names import fold
from engine.core.orders.requests import Confirm
from gateway.channels.forum.intake.stored_posts import StoredPost
from parser.english.sentences import read_line
from parser.orders.model import Statement
from parser.posts.model import PostText, Quotation
from parser.posts.reader import read_post

_HELLO = r"(?:(?:hi|hello|hey|dear),? )?"
_ADVICE = re.compile(r"\W*\w+ (?:your|yours|yourself|his|her|their|those|these|them|closer|over|back|up)\b")


def is_addressed(stored: StoredPost, text: PostText) -> bool:
    return stored.post.is_private or stored.post.is_for_us or text.names_us or bool(quotations_of_us(stored, text))


def quotations_of_us(stored: StoredPost, text: PostText) -> list[Quotation]:
    def is_ours(quotation: Quotation) -> bool:
        return (
            quotation.member_id == stored.us.id
            if quotation.member_id
            else fold(quotation.author) == fold(stored.us.name)
        )

    return [*filter(is_ours, text.quotations)]


def opens_with_our_name(stored: StoredPost) -> bool:
    """As in "@Fieldpost, …". Whoever writes that expects an answer, even if we cannot make it out."""
    lines = read_post(stored.post.source, stored.markup, ()).lines
    first = next((line.text for line in lines if line.role == "typed" and line.text.strip()), "")
    names = "|".join(map(re.escape, stored.our_names))
    is_mention = re.match(rf"(?i)\s*{_HELLO}<@!?{re.escape(stored.us.id)}>", stored.post.source)
    return bool(is_mention or re.match(rf"(?i)\s*{_HELLO}(?:@(?:{names})(?!\w)|(?:{names})[,:])", first))


def is_advice(statement: Statement) -> bool:
    """ "Move your tanks to the left" has the form of an order, and is said to another member."""
    return not statement.block and _ADVICE.match(statement.text) is not None


def without_bare_answers(text: PostText) -> PostText:
    """In a post that is not addressed to us, "Accepted!" or "Confirmed" is said to another member."""
    return replace(text, lines=[line for line in text.lines if line.role != "typed" or not _is_bare_answer(line.text)])


def _is_bare_answer(line: str) -> bool:
    if len(line) > 60 or line.strip().casefold() == "confirm" or any(map(str.isdigit, line)):
        return False
    return isinstance(read_line(line), Accept | Decline | Confirm)
