"""Digests and posts as letters. Each is made once, with no recipient, and then addressed to every reader."""

from digests.dialects.posts import file_names, render_mail_text, render_posts
from digests.document import Document, Image
from digests.editions.web import html_of
from gateway.office import Office
from gateway.post.html import disarm_html
from gateway.post.letters import Enclosure, Letter
from gateway.press.printing import Printed, board_url, post_limits
from parser.mail.model import HIDDEN_MARK, SENTINEL
from parser.orders.disarming import disarm
from parser.orders.script import script_of_text


def digest_letter(office: Office, printed: Printed) -> Letter:
    issue = printed.issue
    footer = office.wording.phrase("digest", "footer", issue.edition.context)
    html = html_of(issue, lambda name: f"cid:{name}", office.wording, sentinel=SENTINEL, footer=footer)
    in_words = Document("", [block for block in issue.document.blocks if not isinstance(block, Image)])
    pictures = [Enclosure(name, "image/png", png, inline=True) for name, png in printed.pictures.items()]
    return Letter(
        to="",
        kind="digest",
        facts={"issue": issue, "text": render_mail_text(in_words), "footer": footer},
        html=disarm_html(html),
        enclosures=pictures + _record(printed),
        is_digest=True,
    )


def digest_post_letter(office: Office, printed: Printed, format: str) -> Letter:
    issue = printed.issue
    stem = f"{issue.edition.slug}-{issue.edition.number}"
    letter = post_letter(office, issue.on_board(board_url(office)), stem, format)
    letter.facts["pictures"] = [] if board_url(office) else issue.attachments
    letter.enclosures += [Enclosure(name, "image/png", printed.pictures[name]) for name in issue.attachments]
    letter.enclosures += _record(printed)
    letter.is_digest = True
    return letter


def post_letter(office: Office, document: Document, stem: str, format: str) -> Letter:
    """The post is attached exactly as it is. It is in the body too, unless disarming would spoil it there."""
    posts = render_posts(document, format, post_limits(office).get(format))
    names = file_names(stem, format, len(posts))
    # The reader takes orders from a file called .txt, so a post that holds one must not be called that.
    names = [
        f"{name}.post" if script_of_text(post).statements else name for name, post in zip(names, posts, strict=True)
    ]
    shown = posts if all(_survives_disarming(post) for post in posts) else []
    return Letter(
        to="",
        kind="post",
        facts={"title": document.title, "format": format, "files": names, "posts": shown, "pictures": []},
        enclosures=[Enclosure(name, "text/plain", post.encode()) for name, post in zip(names, posts, strict=True)],
    )


def _survives_disarming(post: str) -> bool:
    """A hidden mark does a post no harm."""
    return disarm(post).replace(HIDDEN_MARK, "") == post


def _record(printed: Printed) -> list[Enclosure]:
    return [Enclosure("record.json", "application/json", printed.record)] if printed.record else []
