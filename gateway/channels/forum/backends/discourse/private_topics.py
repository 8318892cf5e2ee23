"""Private messages, which on Discourse are topics. We go on in one for each member, since few may be begun in a day."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from urllib.parse import quote

from msgspec import Struct

from gateway.channels.forum.backends.connection import Rejected
from gateway.channels.forum.backends.discourse.model import ListedTopic, Topic, TopicList, TopicPost, User
from gateway.channels.forum.backends.discourse.site import PAGE, UNPROCESSABLE, Site, external_id, is_hidden
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, Refused, Unreachable
from gateway.channels.forum.protocol import Draft, Member, Place, Post, Reading

NO_MESSAGES = Blocked("no_messages", "Discourse does not let this account send personal messages.")
_TOPICS_IN_A_READING = 10  # a key may make 60 requests a minute
_READ_AGAIN = 3  # of a topic's latest posts, to notice edits
_TOPICS_SEARCHED = 3
_LONGEST_TITLE = 240


class _Listing(Struct):
    topic_list: TopicList


class _Cards(Struct):
    users: list[User]


class PrivateTopics:
    """A place has the mark of each topic that was lately listed, and a time for the others."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def end(self) -> Place:
        topics = self._inbox().topics
        since = max((topic.posted for topic in topics), default=0)
        return {"start": since, "since": since, "marks": {str(topic.id): topic.mark for topic in topics}}

    def read(self, place: Place, known: Mapping[str, str]) -> Reading:
        marks = dict(place["marks"])
        listed, changed = self._changed(place)
        posts: list[Post] = []
        for topic in changed[-_TOPICS_IN_A_READING:]:
            posts += self._read_topic(topic, place, known)
            marks[str(topic.id)] = topic.mark
        posts.sort(key=lambda post: int(post.id))
        if len(changed) > _TOPICS_IN_A_READING:
            return Reading(posts, place | {"marks": marks}, is_complete=False)
        if not listed:
            return Reading(posts, place)
        since = max(place["since"], *(topic.posted for topic in listed))
        return Reading(posts, place | {"since": since, "marks": {str(topic.id): topic.mark for topic in listed}})

    def _changed(self, place: Place) -> tuple[list[ListedTopic], list[ListedTopic]]:
        """All that were listed, and those of them to read, newest first."""
        listed: dict[int, ListedTopic] = {}
        for page in count():
            listing = self._inbox(page)
            more = {topic.id: topic for topic in listing.topics if topic.id not in listed}
            listed |= more
            if not (more and listing.more_topics_url and listing.topics[-1].posted > place["since"]):
                break
        marks = place["marks"]
        return list(listed.values()), [
            topic
            for topic in listed.values()
            if (marks[str(topic.id)] != topic.mark if str(topic.id) in marks else topic.posted >= place["since"])
        ]

    def _read_topic(self, topic: ListedTopic, place: Place, known: Mapping[str, str]) -> list[Post]:
        site, mark = self._site, place["marks"].get(str(topic.id))
        last = int(mark[0]) if mark else 0

        def is_new(post: TopicPost) -> bool:
            made = post.created_at.timestamp() if post.created_at else place["since"]
            return post.post_number > last if mark else made >= place["since"] and made > place["start"]

        try:
            posts = [post for post in self._posts_after(topic.id, last - _READ_AGAIN) if not post.is_by(site.username)]
        except Rejected as rejected:
            if is_hidden(rejected):
                return []
            raise
        fresh = site.fresh_among([post for post in posts if is_new(post) or str(post.id) in known], known)
        site.session.topics |= {str(post.user_id): topic.id for post in fresh}
        return [post.as_post(site.url, site.username, is_private=True) for post in fresh]

    def _posts_after(self, topic: int, number: int) -> Iterator[TopicPost]:
        while True:
            page = self._site.posts_after(topic, number)
            yield from page
            if len(page) < PAGE or page[-1].post_number <= number:
                return
            number = page[-1].post_number

    def _inbox(self, page: int = 0) -> TopicList:
        try:
            return self._site.get(self._path("private-messages"), _Listing, {"page": page} if page else None).topic_list
        except Rejected as rejected:
            raise Failed(Blocked("no_messages", rejected.why) if is_hidden(rejected) else rejected.outcome) from None

    def _path(self, folder: str) -> str:
        return f"/topics/{folder}/{quote(self._site.username, safe='')}.json"

    def send(self, recipient: Member, draft: Draft) -> str:
        site = self._site
        try:
            if topic := self._shared_topic(recipient):
                return site.create(topic_id=topic, raw=site.marked_source(draft))[0]
            id, new_topic = site.create(
                archetype="private_message",
                target_recipients=self._username_of(recipient),
                title=draft.title[:_LONGEST_TITLE],
                raw=site.marked_source(draft),
                external_id=external_id(draft.reference),
            )
        except Rejected as rejected:
            raise Failed(self._meaning(rejected)) from None
        if new_topic:
            site.session.topics[recipient.id] = int(new_topic)
        return id

    def _shared_topic(self, recipient: Member) -> int | None:
        id = self._site.session.topics.get(recipient.id)
        topic = self._site.get_if_shown(f"/t/{id}.json", Topic) if id else None
        return id if topic and topic.is_only_with(recipient.id) and topic.takes_our_reply else None

    def _username_of(self, recipient: Member) -> str:
        """A message is addressed by name, and by now another member may have the one that we know."""
        site, post_id = self._site, self._site.session.posts.get(recipient.id)
        post = site.get_if_shown(f"/posts/{post_id}.json", TopicPost) if post_id else None
        if post and post.username and str(post.user_id) == recipient.id:
            return post.username
        if recipient.name and (user := site.user(recipient.name)) and str(user.id) == recipient.id:
            return user.username
        cards = site.get_if_shown("/user-cards.json", _Cards, {"user_ids": recipient.id})
        if cards and cards.users and str(cards.users[0].id) == recipient.id:
            return cards.users[0].username
        raise Failed(Unreachable("Discourse shows no member with that id."))

    def _meaning(self, rejected: Rejected) -> Failure:
        if not isinstance(rejected.outcome, Refused) or rejected.status not in (403, UNPROCESSABLE):
            return rejected.outcome
        us = self._site.user(self._site.username)
        if us and not us.can_send_private_messages:
            return NO_MESSAGES
        return rejected.outcome if re.search(r"\b(Body|Title|External)\b", rejected.why) else Unreachable(rejected.why)

    def find(self, reference: str, recipient: Member) -> str | None:
        """The session that would name the topic may have been lost along with the answer."""
        site = self._site
        listing = site.get_if_shown(self._path("private-messages-sent"), _Listing)
        sent = listing.topic_list.topics[:_TOPICS_SEARCHED] if listing else []
        topics = [site.find_topic(reference), site.session.topics.get(recipient.id), *(topic.id for topic in sent)]
        for topic in dict.fromkeys(filter(None, topics)):
            try:
                if found := site.find_reply(topic, reference):
                    return found
            except Rejected as rejected:
                if not is_hidden(rejected):
                    raise
        return None
