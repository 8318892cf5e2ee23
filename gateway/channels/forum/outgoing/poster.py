"""Working through an account's queues: honouring the forum's pace, and never posting twice."""

import logging
from collections.abc import Callable
from datetime import timedelta

from msgspec.structs import replace

from gateway.channels.forum.alerts import label_of, obstacle_of
from gateway.channels.forum.outcomes import Blocked, Failed, Refused
from gateway.channels.forum.outgoing.attachment_space import free_room_of_earlier_digests, without_pictures
from gateway.channels.forum.outgoing.failures import after_failure, tell_of_missing_pictures
from gateway.channels.forum.protocol import Draft, Member
from gateway.channels.forum.sessions import ForumSession
from gateway.identity import Identity
from gateway.orders.transaction import game_transaction
from gateway.settings.forums import Forum
from gateway.storage import editions, forum_members, forum_messages, forum_posts, forum_states, rate_limits
from gateway.storage.forum_posts import QueuedPost
from gateway.storage.forum_states import Told

log = logging.getLogger(__name__)

_BETWEEN_NEW_STANDING_POSTS = timedelta(days=7)  # on a forum that lets us edit for a while only, or not at all


def post_ready(session: ForumSession, is_stopping: Callable[[], bool] = bool) -> None:
    """Each post is tried once. After one private message has failed for a cause that all share, the rest wait too."""
    app, tried = session.app, set()
    are_messages_stopped = False
    while not is_stopping():
        with app.database.reading() as connection:
            ready = [(post, session.account.entry_for(post)) for post in forum_posts.ready(connection, app.clock())]
        own = [(post, forum) for post, forum in ready if forum and (post.id, post.part.external_id) not in tried]
        post, forum = next((one for one in own if not (are_messages_stopped and one[0].queue.recipient)), (None, None))
        if post is None or forum is None:
            return
        tried.add((post.id, post.part.external_id))
        with app.database.writing() as connection:
            is_ours = forum_posts.lease(connection, post, app.clock())
        if is_ours and not _Attempt(session, forum, post).run():
            are_messages_stopped |= bool(post.queue.recipient)


class _Attempt:
    def __init__(self, session: ForumSession, forum: Forum, post: QueuedPost) -> None:
        self._session, self._app, self._forum, self._post = session, session.app, forum, post
        self._may_be_there = post.maybe_sent

    def run(self) -> bool:
        """False if the forum would not take another just now."""
        app, post = self._app, self._post
        try:
            posted_as = self._send_without_pictures_if_need_be()
        except Failed as failed:
            log.warning("A post for %s was not made: %s", label_of(self._forum), failed.outcome.why)
            with game_transaction(app) as transaction:
                return after_failure(transaction, self._session.account, post, failed.outcome, self._may_be_there)
        told = self._told() if post.part.purpose == "standing" else None
        with app.database.writing() as connection:
            forum_posts.mark_posted(connection, post, posted_as)
            forum_messages.mark_posted(connection, post.part.external_id, posted_as, app.clock())
            if told is not None and posted_as != told.standing_id:
                changed = replace(told, standing_id=posted_as, standing_url="")
                forum_states.write(connection, forum_states.told_in(self._forum), changed)
                rate_limits.use(connection, self._new_standing_posts, _BETWEEN_NEW_STANDING_POSTS, app.clock())
            free_room_of_earlier_digests(connection, self._forum, post, app.clock())
        return True

    def _send_without_pictures_if_need_be(self) -> str:
        """The words matter more than the map."""
        post = self._post
        with self._app.database.reading() as connection:
            pictures = editions.pictures_named(connection, post.part.pictures) | post.part.files
            follows = forum_posts.first_posted_as(connection, post)
        gone = post.part.pictures.keys() - pictures.keys()
        draft = Draft(post.part.external_id, post.part.title, without_pictures(post.part.text, gone), pictures, follows)
        try:
            return self._send(draft)
        except Failed as failed:
            if obstacle_of(failed.outcome) != "no_attachments" or not pictures:
                raise
            with game_transaction(self._app) as transaction:
                tell_of_missing_pictures(transaction, self._forum, failed.outcome)
        return self._send(replace(draft, text=without_pictures(draft.text, pictures), pictures={}))

    def _send(self, draft: Draft) -> str:
        part, recipient = self._post.part, self._recipient()
        old = self._told().standing_id if part.purpose == "standing" else part.replaces
        if old and (self._edit(old, draft) or part.purpose == "edit" or not self._may_post_anew()):
            return old
        with self._session.writer(self._forum) as writer:
            if self._may_be_there and (found := writer.find(draft.reference, recipient)):
                return found
            if self._post.obstacle == "held":  # it is there, though only a moderator can see it
                raise Failed(Blocked("held", "It still waits for a moderator."))
            self._may_be_there = False
            if recipient is None:
                return writer.post(draft)
        with self._session.backend(self._forum) as backend:
            return backend.send_privately(recipient, draft)

    def _edit(self, id: str, draft: Draft) -> bool:
        """Doing it twice does no harm."""
        try:
            with self._session.backend(self._forum) as backend:
                return backend.edit(id, draft)
        except Failed as failed:
            if isinstance(failed.outcome, Refused) and self._post.part.purpose == "edit":
                return False
            raise

    def _recipient(self) -> Member | None:
        if not (id := self._post.queue.recipient):
            return None
        with self._app.database.reading() as connection:
            return Member(id, forum_members.name_of(connection, Identity(self._forum.channel, id)))

    def _told(self) -> Told:
        with self._app.database.reading() as connection:
            return forum_states.read(connection, forum_states.told_in(self._forum), Told) or Told(0)

    @property
    def _new_standing_posts(self) -> str:
        return f"new standing post {self._forum.site} {self._forum.thread}"

    def _may_post_anew(self) -> bool:
        with self._app.database.writing() as connection:
            made = rate_limits.use(
                connection, self._new_standing_posts, _BETWEEN_NEW_STANDING_POSTS, self._app.clock(), 0
            )
        return made[0] < 2
