"""The requests that a Discourse site takes, whether for its thread or for private messages."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

from msgspec import Struct

from gateway.channels.forum.backends.connection import Connection, Rejected, before_posting, json_object, origin_of
from gateway.channels.forum.backends.discourse.model import Stream, Topic, TopicPost, User
from gateway.channels.forum.backends.pace import Pace
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, Refused, TryLater, Unknown
from gateway.channels.forum.protocol import Draft, Member
from gateway.settings.forums import Discourse

T = TypeVar("T")

PAGE = 20
UNPROCESSABLE = 422
_POSTS_SEARCHED = 3 * PAGE
_GAP_SECONDS = 5.2  # between the posts of a member who is not staff
_SHORT_TEXT = 60  # a post needs 20 characters, and comments, emoji and runs of spaces do not count
_UPLOAD_PATH = re.compile(r"/(secure-)?uploads(/[\w-][\w.-]*)+")


class Session(Struct):
    us: Member | None = None
    is_staff: bool = False
    wrote: float = 0
    topics: dict[str, int] = {}  # the private topic in which we last wrote to each member, or they to us
    posts: dict[str, int] = {}  # a post of each member's, which says what they are called today


class _Posts(Struct):
    post_stream: Stream


class _Profile(Struct):
    user: User


class Site:
    def __init__(self, settings: Discourse, session: Session, pace: Pace) -> None:
        self.url, self.username, self.session = settings.url.strip().rstrip("/"), settings.username, session
        self._login = {"Api-Key": settings.api_key, "Api-Username": settings.username}
        self._connection = Connection("Discourse", self._login | {"Accept": "application/json"}, settings.api_key)
        self._pace = pace

    def request(self, method: str, path: str, **content: Any) -> Any:
        try:
            return self._connection.request(method, self.url + path, **content)
        except Rejected as rejected:
            raise Rejected(_meaning(rejected), rejected.response) from None

    def get(self, path: str, kind: type[T], query: Mapping[str, Any] | None = None) -> T:
        with before_posting():
            return self._connection.decoded(self.request("GET", path, params=query), kind)

    def get_if_shown(self, path: str, kind: type[T], query: Mapping[str, Any] | None = None) -> T | None:
        try:
            return self.get(path, kind, query)
        except Rejected as rejected:
            if is_hidden(rejected):
                return None
            raise

    def topic(self, id: int) -> Topic:
        return self.get(f"/t/{id}.json", Topic, {"include_raw": "true"})

    def user(self, username: str) -> User | None:
        profile = self.get_if_shown(f"/u/{quote(username, safe='')}.json", _Profile)
        return profile.user if profile else None

    def posts_after(self, topic: int, number: int) -> list[TopicPost]:
        """A page of them, oldest first."""
        if number < 1:
            return self.topic(topic).post_stream.posts
        return self._posts(topic, {"post_number": number, "asc": "true"})

    def posts_with_ids(self, topic: int, ids: Sequence[int]) -> list[TopicPost]:
        return self._posts(topic, {"post_ids[]": list(ids)}) if ids else []

    def _posts(self, topic: int, query: dict[str, Any]) -> list[TopicPost]:
        posts = self.get(f"/t/{topic}/posts.json", _Posts, query | {"include_raw": "true"}).post_stream.posts
        return sorted(posts, key=lambda post: post.post_number)

    def fresh_among(self, posts: Sequence[TopicPost], known: Mapping[str, str]) -> list[TopicPost]:
        """Those that can be read, and are new or changed."""
        whole = (self._with_source(post) for post in posts if post.is_readable)
        fresh = [post for post in whole if known.get(str(post.id)) != post.digest]
        self.session.posts |= {str(post.user_id): post.id for post in fresh}
        return fresh

    def _with_source(self, post: TopicPost) -> TopicPost:
        """Only a single post's own page is documented to have it."""
        return post if post.raw is not None else self.get(f"/posts/{post.id}.json", TopicPost)

    def find_reply(self, topic: int, reference: str) -> str | None:
        stream = self.topic(topic).post_stream
        shown = {post.id for post in stream.posts}
        missing = [id for id in stream.stream[-_POSTS_SEARCHED:] if id not in shown]
        pages = (self.posts_with_ids(topic, missing[max(end - PAGE, 0) : end]) for end in range(len(missing), 0, -PAGE))
        for posts in ([stream.posts], pages):
            ours = (post for page in posts for post in page if post.username is None or post.is_by(self.username))
            if found := next(
                (post for post in ours if _marker(reference) in (self._with_source(post).raw or "")), None
            ):
                return str(found.id)
        return None

    def find_topic(self, reference: str) -> int | None:
        try:
            with before_posting():
                response = self.request("GET", f"/t/external_id/{external_id(reference)}.json", may_redirect=True)
        except Rejected as rejected:
            if rejected.status == 404:
                return None
            raise
        redirect = re.search(r"/t/(?:[^/]+/)?(\d+)(?:\.json)?(?:\?|$)", response.headers.get("Location", ""))
        if id := redirect[1] if redirect else json_object(response).get("id"):
            return int(id)
        raise Failed(TryLater(None, "Discourse would not say whether the post is already there."))

    def create(self, **post: Any) -> tuple[str, str]:
        """The ids of the new post and of its topic."""
        if not self.session.is_staff:
            self._pace.wait_until(min(self.session.wrote, self._pace.now()) + _GAP_SECONDS)
        try:
            body = json_object(self.request("POST", "/posts.json", json=post))
        finally:
            self.session.wrote = self._pace.now()
        if body.get("action") == "enqueued":
            raise Failed(Blocked("held", "Discourse has put the post in its review queue."))
        if not body.get("id"):
            raise Failed(Unknown("Discourse's answer names no post. Check its address."))
        self.session.is_staff = bool(body.get("staff"))
        return str(body["id"]), str(body.get("topic_id", ""))

    def marked_source(self, draft: Draft) -> str:
        """The marker also makes each text differ, and Discourse refuses the same one twice."""
        padding = f"\n\n<small>{self.username} · {draft.reference}</small>" * (len(draft.text.strip()) < _SHORT_TEXT)
        return f"{self.source(draft)}{padding}\n\n{_marker(draft.reference)}"

    def source(self, draft: Draft) -> str:
        """Each picture is uploaded, and takes the place of the image that has its name, or else goes at the end."""
        text = draft.text
        for name, content in draft.pictures.items():
            short_url = self._upload(name, content)
            text, count = re.subn(rf"(!\[[^\]]*\])\((?:[^()]*/)?{re.escape(name)}\)", rf"\1({short_url})", text)
            if not count:
                text += f"\n\n![]({short_url})"
        return text

    def _upload(self, name: str, content: bytes) -> str:
        fields = {"upload_type": "composer", "synchronous": "true"}
        try:
            with before_posting():
                response = self.request("POST", "/uploads.json", data=fields, files={"file": (name, content)})
        except Rejected as rejected:
            is_refused = isinstance(rejected.outcome, Refused) and rejected.status in (403, 413, UNPROCESSABLE)
            raise Failed(Blocked("no_attachments", rejected.why) if is_refused else rejected.outcome) from None
        short_url = str(json_object(response).get("short_url", ""))
        if not re.fullmatch(r"[\w:/.-]+", short_url):
            raise Failed(Blocked("no_attachments", "Discourse gave no address for a picture."))
        return short_url

    def download(self, url: str, most_bytes: int) -> bytes | None:
        """A short address leads on to wherever the site keeps its uploads. The key goes to the site alone."""

        def headers_for(address: str) -> Mapping[str, str] | None:
            if address.startswith(self.url) and _UPLOAD_PATH.fullmatch(address.removeprefix(self.url)):
                return self._login
            is_sent_on = address != url and url.startswith(f"{self.url}/uploads/short-url/")
            return (
                {} if is_sent_on and (address.startswith("https://") or origin_of(address) == origin_of(url)) else None
            )

        return self._connection.download(url, most_bytes, headers_for)

    def close(self) -> None:
        self._connection.close()


def is_hidden(rejected: Rejected) -> bool:
    return isinstance(rejected.outcome, Refused) and rejected.status in (403, 404, 410)


def _meaning(rejected: Rejected) -> Failure:
    """A wrong key is a 403 like any other, so only its words tell it apart."""
    body = json_object(rejected.response)
    said = str(body.get("errors") or body.get("message") or "")
    if rejected.status == 401 or (rejected.status == 403 and re.search(r"\bAPI|\bkey\b", said)):
        return Blocked("password", rejected.why)
    if rejected.status == UNPROCESSABLE:
        if "too similar" in said:  # to one with the same marker, which is this very post
            return Unknown(rejected.why)
        if re.search(r"new users.*(media|image|attachment)", said, re.IGNORECASE):
            return Blocked("no_attachments", rejected.why)
        if re.search(r"consecutive replies|new users", said, re.IGNORECASE):
            return Blocked("locked", rejected.why)
    return rejected.outcome


def external_id(reference: str) -> str:
    """Discourse takes up to 50 letters, digits, dashes and underscores."""
    is_valid = re.fullmatch(r"[A-Za-z0-9_-]{1,50}", reference)
    return reference if is_valid else hashlib.sha256(reference.encode()).hexdigest()[:50]


def _marker(reference: str) -> str:
    return f"<!-- fieldpost {external_id(reference)} -->"
