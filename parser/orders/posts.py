"""A forum post to a script, as `script` does for a mail."""

from collections.abc import Callable, Iterable, Sequence

from parser.mail.model import Attachment, Line
from parser.orders.echoes import echoed_lines, requoted
from parser.orders.model import Script, Source
from parser.orders.script import DEFAULT_LIMITS, open_lists, read_script, unrun_orders
from parser.posts.model import PostText
from parser.readings import IgnoredLine
from parser.rosters.model import ListBudget, ListLimits


def script_of_post(
    post: PostText,
    limits: ListLimits | None = DEFAULT_LIMITS,
    *,
    attachments: Sequence[Attachment] = (),
    sent: Callable[[], Iterable[bytes]] = tuple,
) -> Script:
    """`sent` gives the fingerprints of our posts and mails. It is not called for exact orders and greetings."""
    script = _script_of(post.lines, attachments)
    if ours := echoed_lines(post.lines, script, sent):
        script = _script_of(requoted(post.lines, ours), attachments)
        if len(ours) == 1:  # a person may have meant it, and must hear that it was left
            script.ignored_lines.append(IgnoredLine(ours[0].text.strip(), "copied", place=len(script.statements)))
    if limits is not None:
        open_lists(script, ListBudget(limits))
    script.is_cut_short |= post.is_cut_short
    return script


def _script_of(lines: list[Line], attachments: Sequence[Attachment]) -> Script:
    script = read_script(Source([line for line in lines if line.role == "typed"], list(attachments)), None)
    script.ignored_lines += unrun_orders(lines)
    return script
