"""One topic that is read and replied to, or a category that gets a new topic for each digest."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from gateway.channels.forum.backends.connection import Rejected
from gateway.channels.forum.backends.discourse.model import TopicPost
from gateway.channels.forum.backends.discourse.private_topics import NO_MESSAGES, PrivateTopics
from gateway.channels.forum.backends.discourse.site import PAGE, UNPROCESSABLE, Session, Site, external_id, is_hidden
from gateway.channels.forum.backends.pace import Pace
from gateway.channels.forum.outcomes import Blocked, Failed, Refused
from gateway.channels.forum.protocol import Draft, FileLink, Member, Place, Post, Reading
from gateway.settings.forums import Discourse

_READ_AGAIN = 15  # of the latest posts, to notice edits
_LOCKED = Blocked("locked", "The topic is closed, or this account may not reply in it.")
_NEW_USER = Blocked("no_attachments", "This account is at trust level 0, which allows one picture in a post.")


class DiscourseBackend:
    def __init__(self, settings: Discourse, session: Mapping[str, Any], pace: Pace) -> None:
        self._settings = settings
        self._site = Site(settings, msgspec.convert(session, Session), pace)
        self._private = PrivateTopics(self._site)

    @property
    def session(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self._site.session))

    @property
    def us(self) -> Member:
        """A key may be too narrow to read profiles. Our own posts are known by name, so the id can stay empty."""
        site = self._site
        if site.session.us is None or site.session.us.name.casefold() != site.username.casefold():
            user = site.user(site.username)
            site.session.us = Member(str(user.id), user.username) if user else Member("", site.username)
        return site.session.us

    @property
    def _topic(self) -> int:
        assert self._settings.topic_id is not None, "the settings allow orders only with a topic"
        return self._settings.topic_id

    def end_of_thread(self) -> Place:
        with _hidden_as_no_thread():
            topic = self._site.topic(self._topic)
        last = topic.highest_post_number or len(topic.post_stream.stream)
        return {"start": last, "last": last, "is_behind": False, "withheld": []}

    def read_thread(self, place: Place, known: Mapping[str, str]) -> Reading:
        """A post from the review queue is made when it is approved. One that flags have hidden keeps its number."""
        site, last = self._site, place["last"]
        after = last if place["is_behind"] else max(place["start"], last - _READ_AGAIN)
        with _hidden_as_no_thread():
            page = site.posts_after(self._topic, after)
            shown = {post.id for post in page}
            watched = site.posts_with_ids(self._topic, [id for id in place["withheld"] if id not in shown])
            posts = [post for post in (*watched, *page) if post.post_number > place["start"]]
            fresh = site.fresh_among(posts, known)
        newest = max([last, *(post.post_number for post in page)])
        is_behind = len(page) >= PAGE and newest > last
        withheld = [post.id for post in posts if post.is_withheld and str(post.id) not in known][-PAGE:]
        return Reading(
            [post.as_post(site.url, site.username, is_late=post.post_number <= last) for post in fresh],
            place | {"last": newest, "is_behind": is_behind, "withheld": withheld},
            is_complete=not is_behind,
        )

    def end_of_inbox(self) -> Place:
        return self._private.end()

    def read_inbox(self, place: Place, known: Mapping[str, str], members: Collection[str]) -> Reading:
        return self._private.read(place, known)

    def clear_inbox(self, stored: Sequence[Post]) -> None:
        """It never fills up."""

    def fetch(self, file: FileLink, most_bytes: int) -> bytes | None:
        return self._site.download(file.url, most_bytes)

    def post(self, draft: Draft) -> str:
        """A new topic is known by the topic's id, which the digest's later parts follow."""
        if self._settings.topic_id:
            return self._reply(self._topic, draft)
        if draft.follows and draft.follows.isdecimal():  # `find` cannot know of this topic, so it is searched here
            topic = int(draft.follows)
            return self._site.find_reply(topic, draft.reference) or self._reply(topic, draft)
        return self._open_topic(draft)

    def _reply(self, topic: int, draft: Draft) -> str:
        try:
            return self._site.create(topic_id=topic, raw=self._site.marked_source(draft))[0]
        except Rejected as rejected:
            if isinstance(rejected.outcome, Refused):
                with _hidden_as_no_thread():
                    if not self._site.topic(topic).takes_our_reply or rejected.status == 403:
                        raise Failed(_LOCKED) from None
            raise

    def _open_topic(self, draft: Draft) -> str:
        site, key = self._site, external_id(draft.reference)
        try:
            return site.create(
                title=draft.title, category=self._settings.category, external_id=key, raw=site.source(draft)
            )[1]
        except Rejected as rejected:
            # An external id that is taken means that the topic is already there.
            if rejected.status == UNPROCESSABLE and (earlier := site.find_topic(draft.reference)):
                return str(earlier)
            raise

    def send_privately(self, recipient: Member, draft: Draft) -> str:
        return self._private.send(recipient, draft)

    def edit(self, id: str, draft: Draft) -> bool:
        site, path = self._site, f"/posts/{id}.json"
        post = site.get_if_shown(path, TopicPost)
        if post is None or post.is_withheld or not (post.can_edit and post.is_by(site.username)):
            return False
        try:
            site.request("PUT", path, json={"post": {"raw": site.marked_source(draft)}})
        except Rejected as rejected:
            if is_hidden(rejected):
                return False
            raise
        return True

    def find(self, reference: str, recipient: Member | None = None) -> str | None:
        if recipient:
            return self._private.find(reference, recipient)
        if self._settings.topic_id:
            with _hidden_as_no_thread():
                return self._site.find_reply(self._topic, reference)
        topic = self._site.find_topic(reference)
        return str(topic) if topic else None

    def check(self) -> list[Blocked]:
        site, found = self._site, []
        try:
            with _hidden_as_no_thread():
                if self._settings.category:
                    site.get(f"/c/{self._settings.category}/show.json", dict)
                elif not site.topic(self._topic).takes_our_reply:
                    found.append(_LOCKED)
            us = site.user(site.username)
            if self._settings.orders:
                self._private.end()
        except Failed as failure:
            if not isinstance(failure.outcome, Blocked):
                raise
            return [*found, failure.outcome]
        if us and us.trust_level == 0 and not (us.admin or us.moderator):
            found.append(_NEW_USER)
        if us and self._settings.orders and not us.can_send_private_messages:
            found.append(NO_MESSAGES)
        return found

    def close(self) -> None:
        self._site.close()


@contextmanager
def _hidden_as_no_thread() -> Iterator[None]:
    try:
        yield
    except Rejected as rejected:
        if is_hidden(rejected):
            raise Failed(Blocked("no_thread", rejected.why), rejected.status) from None
        raise
