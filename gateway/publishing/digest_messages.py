"""Digests and posts as messages. Each is made once, with no recipient, and then addressed to every reader."""

from digests.dialects.posts import file_names, render_mail_text, render_posts
from digests.document import Document, Image
from digests.editions.web import html_of
from gateway.app import App
from gateway.messages import Attachment, Message, picture_file, public
from gateway.publishing.digests import Digest, board_url
from gateway.publishing.forum_parts import post_limits
from parser.mail.model import SENTINEL
from parser.orders.disarming import disarm
from parser.orders.script import script_of_text

_LARGEST_RECORD = 4 * 1024 * 1024


def digest_message(app: App, digest: Digest) -> Message:
    issue = digest.issue
    footer = app.wording.phrase("digest", "footer", issue.edition.context)
    html = html_of(issue, lambda name: f"cid:{name}", app.wording, sentinel=SENTINEL, footer=footer)
    in_words = Document("", [block for block in issue.document.blocks if not isinstance(block, Image)])
    pictures = [picture_file(name, png, inline=True) for name, png in digest.pictures.items()]
    whole = public(*pictures, *_record(digest), issue=issue, text=render_mail_text(in_words), footer=footer)
    return Message("digest", [whole], html=html, is_digest=True)


def digest_post_message(app: App, digest: Digest, format: str) -> Message:
    issue = digest.issue
    post = post_message(app, issue.on_board(board_url(app)), f"{issue.edition.slug}-{issue.edition.number}", format)
    files = [picture_file(name, digest.pictures[name]) for name in issue.attachments]
    pictures = public(*files, *_record(digest), pictures=[] if board_url(app) else issue.attachments)
    return Message("post", [*post.parts, pictures], is_digest=True)


def post_message(app: App, document: Document, stem: str, format: str) -> Message:
    """The post is attached exactly as it is. It is in the body too, unless disarming would spoil it there."""
    posts = render_posts(document, format, post_limits(app.settings).get(format))
    names = file_names(stem, format, len(posts))
    # The reader takes orders from a file called .txt, so a post that holds one must not be called that.
    names = [
        f"{name}.post" if script_of_text(post).statements else name for name, post in zip(names, posts, strict=True)
    ]
    shown = posts if all(disarm(post) == post for post in posts) else []
    files = [Attachment(name, "text/plain", post.encode()) for name, post in zip(names, posts, strict=True)]
    return Message(
        "post",
        [public(*files, document=document, title=document.title, format=format, files=names, posts=shown, pictures=[])],
    )


def _record(digest: Digest) -> list[Attachment]:
    """It holds every story in full. One that relays would refuse is left to the board and to `fieldpost digest`."""
    record = digest.record
    return [Attachment("record.json", "application/json", record)] if record and len(record) <= _LARGEST_RECORD else []
