"""A form that gives orders is a row of the inbox, like a mail. Once dealt with, the row holds its answer (C65)."""

import asyncio
import hashlib
import time
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool

from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.web.forms import Upload
from gateway.channels.web.problems import Problem
from gateway.identity import Contact
from gateway.storage import documents, inbox, members, rate_limits
from gateway.storage.rate_limits import HOUR

SOURCE = "web"

_WAIT_SECONDS = 5.0
_OUTSIDERS_BYTES = 4096

Outcome = Literal["done", "refused", "asked", "nothing", "stale", "signed_out", "waiting", "parked", "dropped"]
_UNANSWERED: dict[str, Outcome] = {"waiting": "waiting", "parked": "parked", "done": "dropped"}


class Answer(Struct, frozen=True):
    outcome: Outcome
    text: str = ""
    hold: int | None = None  # that a yes would release
    choices: int = 1
    entry: int | None = None  # the last in the journal, if it made any


class Submission(Struct, kw_only=True):
    person: PersonId
    generation: int  # of their keys, when it was sent
    campaign: int
    seen: int  # the journal entry that its page showed
    text: str  # one exact order, or the sender's own words
    block: str | None = None  # of an exact order
    is_exact: bool = True
    hold: int | None = None  # the question that it answers
    uploads: Sequence[Upload] = ()
    typed: dict[str, str] = {}  # the form's fields, to fill it in again if it is refused
    answer: Answer | None = None


def encode(submission: Submission) -> bytes:
    return documents.packed(submission)


def decode(raw: bytes) -> Submission:
    return documents.unpacked("web form", raw, Submission)


def submit(app: App, sender: Contact, once: str, submission: Submission) -> str:
    """Gives the ticket by which its answer is found. The same form from the same page has the same ticket."""
    raw = encode(submission)
    ticket = hashlib.sha256(once.encode(errors="replace") + b"\0" + raw).hexdigest()[:24]
    key = f"{sender.person.id} {ticket}"
    with app.database.writing() as connection:
        if inbox.with_key(connection, SOURCE, key) is None:
            _check_limits(app, connection, sender, len(raw))
            inbox.add_once(connection, SOURCE, sender.identity, key, raw, app.clock())
    app.mail_came.set()
    return ticket


def _check_limits(app: App, connection: Connection, sender: Contact, size: int) -> None:
    """Anyone can sign in, so one who neither plays nor is invited may store very little."""
    limits, takes_part = app.settings.limits, members.takes_part(connection, sender.person.id)
    if not takes_part and size > _OUTSIDERS_BYTES:
        raise Problem(413, "too_large", most=_OUTSIDERS_BYTES)
    most = limits.forms_per_person_per_hour if takes_part else limits.unproven_replies_per_sender_per_hour
    if not rate_limits.take(connection, f"forms {takes_part} {sender.person.id}", most, HOUR, app.clock()):
        raise Problem(429, "too_many_forms", most=most)
    if inbox.bytes_waiting(connection, str(sender.identity)) >= limits.waiting_bytes:
        raise Problem(429, "busy")


def find(app: App, person: PersonId, ticket: str) -> Submission | None:
    """One of this person's own, always with an answer, though that may only say that it waits."""
    with app.database.reading() as connection:
        progress = inbox.with_key(connection, SOURCE, f"{person} {ticket}")
    if progress is None or progress.raw is None:
        return None
    submission = decode(progress.raw)
    if submission.answer is None:
        submission.answer = Answer(_UNANSWERED[progress.status])
    return submission


async def wait_for_answer(app: App, person: PersonId, ticket: str) -> None:
    """For a few seconds. It holds no thread meanwhile."""

    def is_waiting() -> bool:
        with app.database.reading() as connection:
            progress = inbox.with_key(connection, SOURCE, f"{person} {ticket}")
        return progress is not None and progress.status == "waiting"

    enough, pause = time.monotonic() + _WAIT_SECONDS, 0.02
    while await run_in_threadpool(is_waiting) and time.monotonic() < enough:
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 0.5)
