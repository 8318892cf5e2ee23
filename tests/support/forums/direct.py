"""A back end that reaches into a stand-in with no HTTP, for tests of the channel in which no page matters."""

import hashlib
from datetime import UTC, datetime

from gateway.channels.forum.outcomes import Blocked, Failed, TryLater, Unreachable
from gateway.channels.forum.protocol import FileLink, Member, Post, Reading


class DirectBackend:
    def __init__(self, forum):
        self._forum, self.session, self.us = forum, {}, Member(forum.us, forum.names[forum.us])

    def end_of_thread(self):
        return {"since": int(self._forum.new_id())}

    end_of_inbox = end_of_thread

    def read_thread(self, place, known):
        return self._read(self._forum.posts, place, known)

    def read_inbox(self, place, known, members):
        return self._read(self._forum.messages_to(self.us.id), place, known)

    def _read(self, stored, place, known):
        if "down" in self._forum.obstacles:
            raise Failed(TryLater(None, "It is down."))
        posts = (self._post(one) for one in stored if int(one.id) > place["since"])
        return Reading([post for post in posts if known.get(post.id) != post.version], place)

    def _post(self, one):
        return Post(
            one.id,
            Member(one.author, self._forum.names[one.author]),
            datetime.fromtimestamp(int(one.made), UTC),
            one.text,
            hashlib.sha256(one.text.encode()).hexdigest(),
            url=f"{self._forum.url}/#msg{one.id}",
            is_private=one.recipient is not None,
            is_ours=one.author == self.us.id,
            may_have_changed=one.is_marked_edited,
            files=[FileLink(name, one.id) for name in one.pictures],
        )

    def fetch(self, file, most_bytes):
        self._forum.requests.append(file.name)
        return self._forum.post(file.url).pictures[file.name]

    def post(self, draft):
        return self._forum.post_as(self.us.id, f"{draft.text}\n{draft.reference}", draft.pictures)

    def edit(self, id, draft):
        if post := self._forum.post(id):
            post.text, post.pictures = f"{draft.text}\n{draft.reference}", dict(draft.pictures)
        return post is not None

    def send_privately(self, recipient, draft):
        if recipient.id in self._forum.closed_inboxes:
            raise Failed(Unreachable("Their inbox is full."))
        if "message_captcha" in self._forum.obstacles:
            raise Failed(Blocked("message_captcha", "It has a captcha."))
        return self._forum.message_from(self.us.id, f"{draft.text}\n{draft.reference}", recipient.id)

    def find(self, reference, recipient=None):
        sent = self._forum.messages_to(recipient.id) if recipient else self._forum.our_posts
        return next((one.id for one in sent if one.text.endswith(reference)), None)

    def clear_inbox(self, stored): ...

    def close(self): ...
