"""The site's part in working through the inbox."""

from dataclasses import dataclass
from pathlib import PurePath

from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.events import ReplyTopic
from gateway.app import App
from gateway.channels.web import staleness, submissions
from gateway.channels.web.answers import answer_of
from gateway.channels.web.forms import Upload
from gateway.channels.web.submissions import Answer, Submission
from gateway.identity import Contact, Identity
from gateway.messages import ReplyContext
from gateway.orders.concerns import Concerns, concerns_of
from gateway.orders.conversation import Response, respond
from gateway.orders.interpretation import Interpretation, interpret
from gateway.orders.own_notices import PRINTED_WHOLE
from gateway.orders.request import Request, Requester
from gateway.orders.transaction import GameTransaction
from gateway.storage import campaigns, inbox, people
from gateway.storage.inbox import StoredMessage, Verdict
from parser.mail.model import Attachment, PictureFile
from parser.orders.model import Extras, Script, Source
from parser.orders.script import open_lists, script_of_order, script_of_text
from parser.pictures.model import Picture, PictureLimits
from parser.rosters.model import ListBudget
from parser.understanding.model import Understanding


@dataclass(frozen=True)
class IncomingForm:
    id: int
    submission: Submission
    sender: Contact
    script: Script
    lists: ListBudget


class WebReader:
    def examine(self, app: App, connection: Connection, stored: StoredMessage) -> IncomingForm:
        submission, lists = submissions.decode(stored.raw), ListBudget(app.list_limits)
        if submission.is_exact:
            files = [Attachment(_name_of(one), one.content) for one in submission.uploads if not one.is_picture]
            source = Source([], files, extras=Extras(_pictures(app, submission)))
            script = script_of_order(submission.text, submission.block, source)
        else:
            script = script_of_text(submission.text, None)
        open_lists(script, lists)
        return IncomingForm(
            stored.id, submission, people.look_up(connection, Identity.parse(stored.sender)), script, lists
        )

    def concerns(self, connection: Connection, incoming: IncomingForm) -> Concerns:
        return concerns_of(connection, _requester_of(incoming), incoming.script)

    def deal_with(self, transaction: GameTransaction, incoming: IncomingForm) -> Verdict:
        transaction.lists = incoming.lists
        answer = _answer(transaction, incoming)
        kept = replace(incoming.submission, uploads=(), answer=answer)  # a photo that is removed must be gone (C54)
        inbox.replace_raw(transaction.connection, incoming.id, submissions.encode(kept))
        return Verdict(f"a form, {answer.outcome}")

    def say_parked(self, transaction: GameTransaction, stored: StoredMessage) -> None:
        """The page that waits for its answer says so."""

    def text_of(self, raw: bytes) -> str:
        submission = submissions.decode(raw)
        return submission.text if submission.block is None else f"{submission.text}\n{submission.block}\nend"


def _requester_of(incoming: IncomingForm) -> Requester:
    submission, sender = incoming.submission, incoming.sender
    context = ReplyContext(submission.campaign, ReplyTopic(seen=submission.seen), submission.hold, is_answer=True)
    return Requester(sender.identity, sender.person.id, "sender", context)


def _answer(transaction: GameTransaction, incoming: IncomingForm) -> Answer:
    submission, sender, script = incoming.submission, incoming.sender, incoming.script
    if (sender.person.id, sender.person.key_generation) != (submission.person, submission.generation):
        return Answer("signed_out")
    if _is_stale(transaction, incoming):
        return Answer("stale")
    requester = _requester_of(incoming)
    opened = transaction.open_campaign(submission.campaign)
    before = opened.campaign.last_entry
    if submission.is_exact:
        request = Request(
            transaction, requester, requester.context, script.source.attachments, extras=script.source.extras
        )
        response = respond(Interpretation(request, script, Understanding(is_exact=True), [script]))
    else:
        response = respond(interpret(transaction, requester, script))
    _send_what_must_be_kept(transaction, requester, response)
    answer, entry = answer_of(transaction, requester, response, submission), opened.campaign.last_entry
    lines = response.receipt.lines if response.receipt else []
    is_change = any(line.campaign and line.campaign.last_entry > before and not line.is_question for line in lines)
    return replace(answer, entry=entry) if is_change else answer


def _is_stale(transaction: GameTransaction, incoming: IncomingForm) -> bool:
    submission, script = incoming.submission, incoming.script
    opened = transaction.open_campaign(submission.campaign)
    actions = [statement.action for statement in script.statements if statement.action]
    is_timeless = bool(actions) and not script.ignored_lines and not any(map(staleness.can_go_stale, actions))
    if is_timeless or submission.seen == opened.campaign.last_entry:
        return False
    then = campaigns.state_at(transaction.connection, opened.row, submission.seen)
    return staleness.is_stale(then, opened.campaign, submission.person, submission.text, actions)


def _send_what_must_be_kept(transaction: GameTransaction, requester: Requester, response: Response) -> None:
    """A welcome says how to play by mail, and after `new key` they have no other key to do so with."""
    receipt = response.receipt
    if receipt is None or response.message is None:
        return
    has_new_key = any(event.kind == "new_key" for line in receipt.lines for event in line.events)
    if has_new_key or any(notice.kind in PRINTED_WHOLE for notice in receipt.notices):
        transaction.send(requester.identity, response.message)


def _pictures(app: App, submission: Submission) -> tuple[Picture, ...]:
    files = [PictureFile(_name_of(one), one.content, "attached") for one in submission.uploads if one.is_picture]
    if not files:
        return ()
    from parser.pictures.reader import read_pictures  # Pillow is loaded only when it is needed

    limits = app.settings.limits
    return tuple(read_pictures(files, PictureLimits(limits.photos_per_mail, limits.photo_bytes, limits.photo_pixels)))


def _name_of(upload: Upload) -> str:
    return PurePath(upload.name.replace("\\", "/")).name[-100:]
