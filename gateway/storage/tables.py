"""The tables. A change here needs a migration in `migrations/versions`; a test compares the two."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Moment(TypeDecorator[datetime]):
    """Microseconds since 1970, which every database orders alike and none gives a time zone."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


metadata = MetaData()

home = Table(
    "home",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("created", Moment, nullable=False),
    Column("secret", LargeBinary, nullable=False),
    Column("heartbeat", Moment),
    Column("served", Moment),
    Column("down_since", Moment),
    Column("grace_until", Moment),
    Column("bookmark", LargeBinary),
    Column("polls_failing_since", Moment),
    Column("format", Integer, nullable=False, server_default="1"),  # of the bookmark
    Column("ticked", Moment),
    Column("rehearsed", Moment),
    Column("gap_began", Moment),
)

people = Table(
    "people",
    metadata,
    Column("person", Text, primary_key=True),  # their first identity
    Column("generation", Integer, nullable=False),
    Column("preferred", Text),
    Column("name", Text, nullable=False, server_default=""),
    Column("chose_name", Boolean, nullable=False, server_default=false()),
    Column("key_serial", Integer, nullable=False, server_default="0"),
)

revoked_keys = Table(
    "revoked_keys",
    metadata,
    Column("person", Text, primary_key=True),
    Column("key", Text, primary_key=True),
)

identities = Table(
    "identities",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("handle", Text, primary_key=True),
    Column("person", ForeignKey("people.person"), nullable=False),
    Column("bounces", Integer, nullable=False),
    Column("position", Integer, nullable=False, server_default="0"),  # a newer identity has a higher one
    Index("identities_by_person", "person"),
)

campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("slug", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("rules", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("entry", Integer, nullable=False),  # the journal entry that left the present state
    Column("next_due", Moment),
    Column("format", Integer, nullable=False, server_default="1"),
    Column("state", LargeBinary),  # the present one
    Index("campaigns_by_next_due", "next_due"),
)

journal = Table(
    "journal",
    metadata,
    Column("campaign", ForeignKey("campaigns.id"), primary_key=True),
    Column("entry", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("format", Integer, nullable=False),
    Column("events", LargeBinary, nullable=False),
    Column("void", Boolean, nullable=False),
    Column("message", Integer),  # the first entry of the message that it came from
    Column("cause", LargeBinary),  # private; None once pruned
)

past_states = Table(
    "past_states",
    metadata,
    Column("campaign", ForeignKey("campaigns.id"), primary_key=True),
    Column("entry", Integer, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("base", Integer),  # the later entry that it is a difference from; None if it is whole
    Column("state", LargeBinary, nullable=False),
)

merits = Table(
    "merits",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("campaign", ForeignKey("campaigns.id"), nullable=False),
    Column("entry", Integer, nullable=False),
    Column("at", Moment, nullable=False),
    Column("document", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False, server_default="1"),
)

members = Table(
    "members",
    metadata,
    Column("person", Text, primary_key=True),
    Column("campaign", ForeignKey("campaigns.id"), primary_key=True),
    Column("role", Text, primary_key=True),
    Index("members_by_campaign", "campaign"),
)

inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fingerprint", LargeBinary, nullable=False, unique=True),
    Column("sender", Text, nullable=False),
    Column("envelope_sender", Text),
    Column("recipient", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("arrived", Moment, nullable=False),
    Column("status", Text, nullable=False),
    Column("due", Moment),  # the moment that it counts from (C9); None once it is dealt with
    Column("note", Text, nullable=False),
    Column("oversize", Boolean, nullable=False),
    Column("raw", LargeBinary),  # None once pruned
    Column("attempts", Integer, nullable=False, server_default="0"),  # in which the process died
    Column("summary", LargeBinary),  # hashes of what was typed, once it is dealt with
    Column("lanes", Text),  # see lanes.py; None until a worker on PostgreSQL has read it
    Index("inbox_by_due", "due", "id"),
)

holds = Table(
    "holds",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person", Text, nullable=False),
    Column("lapses", Moment, nullable=False),
    Column("document", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False, server_default="1"),
    sqlite_autoincrement=True,  # an id is in a reply key, and must never come to mean another hold
)

allowances = Table(
    "allowances",
    metadata,
    Column("name", Text, primary_key=True),
    Column("renews", Moment, nullable=False),
    Column("used", Integer, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("recipient", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("message_id", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("created", Moment, nullable=False),
    Column("status", Text, nullable=False),
    Column("due", Moment),  # of the next try, or the end of a lease; None once sent or given up
    Column("leased_by", Text),
    Column("attempts", Integer, nullable=False),
    Column("error", Text, nullable=False),
    Column("sent", Moment),
    Column("raw", LargeBinary),  # None once it is too long ago for a bounce
    Index("outbox_by_status", "status", "attempts", "priority", "id"),
    Index("outbox_by_sent", "sent"),
)

sent_words = Table(
    "sent_words",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person", Text, nullable=False),
    Column("message_id", Text, nullable=False),
    Column("created", Moment, nullable=False),
    Column("fingerprints", LargeBinary, nullable=False),
    Index("sent_words_by_person", "person", "id"),
    Index("sent_words_by_message_id", "message_id"),
)

passed_words = Table(
    "passed_words",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("campaign", ForeignKey("campaigns.id"), nullable=False),
    Column("writer", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("text", Text),  # None once it has been sent
)

notices = Table(
    "notices",
    metadata,
    Column("campaign", ForeignKey("campaigns.id"), primary_key=True),
    Column("battle", Integer, primary_key=True),  # 0 for a wait of the whole campaign
    Column("person", Text, primary_key=True),
    Column("ticket", Text, nullable=False),  # its channel's name for the message
    Column("created", Moment, nullable=False),
    Column("counts_from", Moment, nullable=False),  # the start of the wait, on a clock that leaves out pauses
    Column("delivered", Moment),
    Column("is_unreachable", Boolean, nullable=False),
    Column("referees_asked", Moment),
    Column("has_moved", Boolean, nullable=False),  # the deadline has, and the players are still to hear of it
    Column("needs_review", Boolean, nullable=False),
    Index("notices_by_ticket", "ticket"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("due", Moment, nullable=False),  # of the next try, or the end of a lease
    Column("leased_by", Text),
    Column("document", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False, server_default="1"),
    sqlite_autoincrement=True,
)

editions = Table(
    "editions",
    metadata,
    Column("campaign", ForeignKey("campaigns.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("document", LargeBinary, nullable=False),
)

pictures = Table(
    "pictures",
    metadata,
    Column("name", Text, primary_key=True),  # made from its content
    Column("png", LargeBinary, nullable=False),  # or a JPEG, for a photo
)

forum_posts = Table(
    "forum_posts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("campaign", ForeignKey("campaigns.id")),  # None for a private message
    Column("forum", Text, nullable=False),
    Column("edition", Integer, nullable=False),  # 0 for all but a digest
    Column("created", Moment, nullable=False),
    Column("due", Moment),  # of the next try, or the end of a lease; None once posted or given up
    Column("leased_by", Text),
    Column("attempts", Integer, nullable=False),
    Column("maybe_sent", Boolean, nullable=False),
    Column("error", Text, nullable=False),
    Column("posted_as", Text),  # the forum's own id for it
    Column("document", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False, server_default="1"),
    Column("recipient", Text, nullable=False, server_default=""),  # the member that a private message is for
    Column("obstacle", Text, nullable=False, server_default=""),  # that only a person can clear
)

forum_messages = Table(
    "forum_messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("member", Text, nullable=False),
    Column("thread", Text, nullable=False),  # empty if it is private
    Column("created", Moment, nullable=False),
    Column("reference", Text),  # of the post that carries it; None until it is put into one
    Column("posted_as", Text),  # None until that post is up
    Column("posted", Moment),
    Column("document", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False),
    Index("forum_messages_by_member", "channel", "member", "id"),
    Index("forum_messages_by_reference", "reference"),
    sqlite_autoincrement=True,  # an id is in the ticket of a notice
)

forum_members = Table(
    "forum_members",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("member", Text, primary_key=True),
    Column("name", Text, nullable=False),
)

forum_states = Table(
    "forum_states",
    metadata,
    Column("name", Text, primary_key=True),
    Column("due", Moment),  # the end of a lease
    Column("leased_by", Text),
    Column("document", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("token_hash", LargeBinary, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("identity", Text, nullable=False),  # that the link was sent to
    Column("person", Text, nullable=False),
    Column("generation", Integer, nullable=False),
    Column("key_serial", Integer, nullable=False),
    Column("expires", Moment, nullable=False),
)
