"""Post to Discourse, as a new topic or as a reply, and never twice."""

import hashlib
import re
from typing import Any

import msgspec
from msgspec import Struct

from gateway.channels.forum.backends.connection import Connection, json_object
from gateway.channels.forum.outcomes import Failed, Outcome, Posted, Refused, TryLater, Unknown

_LATEST_POSTS = 20
_UNPROCESSABLE = 422


class _Post(Struct):
    id: int
    raw: str


class _Stream(Struct):
    posts: list[_Post]
    stream: list[int] = []  # every post's id, oldest first


def post_to_discourse(
    site_url: str,
    api_key: str,
    username: str,
    *,
    topic_id: int | None = None,
    category: int | None = None,
    title: str | None = None,
    external_id: str,
    text: str,
    pictures: dict[str, bytes],
    maybe_sent: bool,
) -> Outcome:
    """Reply to `topic_id`, giving the post's id, or else open a topic, giving the topic's.

    Once an attempt has ended `Unknown` or been cut short, every later one must say `maybe_sent`.
    """
    if topic_id is None and not title:
        return Refused("Discourse needs a topic to reply to, or a category and a title for a new one.")
    site = _Site(site_url, api_key, username)
    key = _key(external_id)
    try:
        if maybe_sent and (earlier := site.find_reply(topic_id, key) if topic_id else site.find_topic(key)):
            return earlier
        raw = site.with_uploads(text, pictures)
    except Failed as failure:
        return TryLater(None, failure.outcome.why) if isinstance(failure.outcome, Unknown) else failure.outcome
    try:
        if topic_id:
            return site.create({"topic_id": topic_id, "raw": f"{raw}\n\n{_marker(key)}"}, "id")
        return site.open_topic({"title": title, "category": category, "external_id": key, "raw": raw}, key)
    except Failed as failure:
        return failure.outcome


class _Site:
    def __init__(self, url: str, api_key: str, username: str) -> None:
        headers = {"Api-Key": api_key, "Api-Username": username, "Accept": "application/json"}
        self._connection = Connection("Discourse", headers, api_key)
        self._url = url.strip().rstrip("/")

    def create(self, post: dict[str, Any], id_field: str) -> Outcome:
        body = json_object(self._connection.request("POST", f"{self._url}/posts.json", json=post))
        if body.get(id_field) or body.get("action") == "enqueued":
            return Posted(str(body.get(id_field, "")))
        return Unknown("Discourse's answer names no post. Check its address.")

    def open_topic(self, post: dict[str, Any], key: str) -> Outcome:
        try:
            return self.create(post, "topic_id")
        except Failed as failure:
            # An external id that is taken means that the topic is already there.
            if failure.status == _UNPROCESSABLE and (earlier := self.find_topic(key)):
                return earlier
            raise

    def find_topic(self, key: str) -> Posted | None:
        try:
            response = self._connection.request("GET", f"{self._url}/t/external_id/{key}.json", may_redirect=True)
        except Failed as failure:
            if failure.status == 404:
                return None
            raise
        redirect = re.search(r"/t/(?:[^/]+/)?(\d+)(?:\.json)?(?:\?|$)", response.headers.get("Location", ""))
        if topic_id := redirect[1] if redirect else json_object(response).get("id"):
            return Posted(str(topic_id))
        raise _cannot_check()

    def find_reply(self, topic_id: int, key: str) -> Posted | None:
        topic = self._stream(f"/t/{topic_id}.json", [])
        posts = topic.posts
        if missing := sorted(set(topic.stream[-_LATEST_POSTS:]) - {post.id for post in posts}):
            posts += self._stream(f"/t/{topic_id}/posts.json", missing).posts
        return next((Posted(str(post.id)) for post in posts if _marker(key) in post.raw), None)

    def with_uploads(self, text: str, pictures: dict[str, bytes]) -> str:
        """Each upload takes the place of the image that has its file's name, or else goes at the end."""
        for name, content in pictures.items():
            fields = {"upload_type": "composer", "synchronous": "true"}
            url = f"{self._url}/uploads.json"
            response = self._connection.request("POST", url, data=fields, files={"file": (name, content)})
            short_url = str(json_object(response).get("short_url", ""))
            if not re.fullmatch(r"[\w:/.-]+", short_url):
                raise Failed(Refused("Discourse gave no address for a picture. Check that it allows uploads."))
            text, count = re.subn(rf"(!\[[^\]]*\])\((?:[^()]*/)?{re.escape(name)}\)", rf"\1({short_url})", text)
            if not count:
                text += f"\n\n![]({short_url})"
        return text

    def _stream(self, path: str, post_ids: list[int]) -> _Stream:
        query = {"include_raw": "true", "post_ids[]": post_ids}
        body = json_object(self._connection.request("GET", self._url + path, params=query))
        try:
            return msgspec.convert(body.get("post_stream"), _Stream)
        except msgspec.ValidationError:
            raise _cannot_check() from None


def _cannot_check() -> Failed:
    return Failed(TryLater(None, "Discourse would not say whether the post is already there."))


def _key(external_id: str) -> str:
    """Discourse takes up to 50 letters, digits, dashes and underscores."""
    is_valid = re.fullmatch(r"[A-Za-z0-9_-]{1,50}", external_id)
    return external_id if is_valid else hashlib.sha256(external_id.encode()).hexdigest()[:50]


def _marker(key: str) -> str:
    return f"<!-- fieldpost {key} -->"
