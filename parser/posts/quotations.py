"""Whose words a quote says they are, in each engine's way."""

import re

from parser.posts.model import Quotation

_NUMBERS = {
    "post_id": r"\b(?:msg=?|post_id=|pid=['\"]?)(\d{1,20})",  # SMF; phpBB; MyBB
    "member_id": r"\b(?:user_id=|member: ?)(\d{1,20})",  # phpBB; XenForo
    "topic_id": r"\btopic[=:] ?(\d{1,20})",  # SMF 2.0; Discourse
    "post": r", ?post: ?(\d{1,20})",  # XenForo's id, or Discourse's number
}
_AUTHOR = re.compile(
    r"""\s*(?:author|name)?\s*=\s*(?:"([^"]*)"|'([^']*)'(?= |$)|(.*?)(?= (?:link|date|time|\w+_id|pid)=|$))""",
    re.IGNORECASE,
)
_FIELDS = re.compile(r", ?(?:post|topic|member|full|username): ?")
_USERNAME = re.compile(r", ?username: ?([^,]+)")  # Discourse, where it shows full names


def quotation_of(attributes: str, text: str) -> Quotation:
    """`attributes` is all that stands between `[quote` and `]`."""
    numbers = {name: found[1] for name, form in _NUMBERS.items() if (found := re.search(form, attributes))}
    if "post" in numbers:
        is_xenforo = "member_id" in numbers
        numbers["post_id" if is_xenforo else "post_number"] = numbers.pop("post")
    named = _AUTHOR.match(attributes)
    author = next(filter(None, named.groups()), "") if named else ""
    username = _USERNAME.search(author)
    return Quotation(text, (username[1] if username else _FIELDS.split(author)[0]).strip(), **numbers)
