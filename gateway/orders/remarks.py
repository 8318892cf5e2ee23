"""Showing the referees, once a day, what members wrote that was no order (C41)."""

from sqlalchemy import Connection

from engine.core.events import Entry
from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from gateway.messages import Message, ReplyContext
from gateway.orders import replies
from gateway.storage import passed_words

Addressed = tuple[PersonId, Message]


def with_remarks(connection: Connection, id: int, campaign: AnyCampaign, messages: list[Addressed]) -> list[Addressed]:
    """They go at the foot of a referee's to-do mail if one is among the messages, and else in a mail of their own.

    A reply to that goes to their writer, if there is only one.
    """
    kept, messages = passed_words.take_kept(connection, id), list(messages)
    for referee in campaign.setup.referees:
        if not (remarks := [remark for remark in kept if remark.writer != referee]):
            continue
        todo = next((one for one in messages if one[0] == referee and one[1].kind == "todo"), None)
        if todo is not None:
            messages[messages.index(todo)] = referee, todo[1].with_postscripts(replies.Remarks(remarks))
        else:
            passed = remarks[0].id if len({remark.writer for remark in remarks}) == 1 else None
            message = Message("remarks", (), campaign, ReplyContext(id, passed=passed))
            messages.append((referee, message.with_postscripts(replies.Remarks(remarks, can_reply=bool(passed)))))
    return messages


def note_speaker(connection: Connection, campaign: int, entry: Entry) -> int | None:
    """So that a reply to what one army says to another goes back to it."""
    speaker = next((notice.facts["speaker"] for notice in entry.notices if notice.kind == "message"), None)
    return (
        passed_words.note_writer(connection, campaign, entry.campaign.armies[speaker].player, entry.at)
        if speaker
        else None
    )
