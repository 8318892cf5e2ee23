"""Asking the real owner of an identity whether some orders are theirs."""

from msgspec.structs import replace

from engine.core.events import Refusal
from gateway.messages import Message, ReplyContext, private
from gateway.orders import held_orders
from gateway.orders.handlers import aimed
from gateway.orders.questions import effects_of_interpreted
from gateway.orders.receipt import worth_listing
from gateway.orders.request import Request, Requester
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import holds
from parser.orders.model import Script, Source

_SHORT_BYTES = 4096
_BYTES_TO_A_LINE = 45  # in the stored document
_LONGEST_TEXT_SHOWN = 200_000


def challenge(transaction: GameTransaction, requester: Requester, script: Script) -> bool:
    """Hold a whole message, and show it to whom it claims to be from. False if they must send it again instead."""
    source = replace(script.source, attachments=held_orders.files_needed(script.statements, script.source.attachments))
    if not _has_room(transaction, source):
        again = Message("not_held", context=requester.context, thread=requester.thread)
        transaction.send(requester.identity, again)
        return False
    campaigns = _campaigns_of(Request(transaction, requester, requester.context), script)
    held = holds.HeldText(source, requester.context, {one.row.id: one.row.entry for one in campaigns})
    hold = holds.add(transaction.connection, requester.person, held_orders.lapse_time(transaction, campaigns), held)
    id, campaign = (campaigns[-1].row.id, campaigns[-1].campaign) if campaigns else (None, None)
    request = Request(transaction, requester, requester.context, source.attachments, chosen=id)
    shown = private(
        statements=script.statements,
        attachments=source.attachments,
        photos=sum(bool(picture.photo) for picture in script.source.extras.pictures),
        effects=effects_of_interpreted(request, script.statements)
        if len({one.row.id for one in campaigns}) == 1
        else {},
        asides=worth_listing(transaction, requester, script.ignored_lines),
        is_cut_short=script.is_cut_short,
        lapses=hold.lapses,
    )
    context = ReplyContext(id, hold=hold.id)
    transaction.send(requester.identity, Message("challenge", [shown], campaign, context, requester.thread))
    return True


def _has_room(transaction: GameTransaction, source: Source) -> bool:
    """A short message is always held, so that large ones cannot shut it out."""
    text = sum(len(line.text) + _BYTES_TO_A_LINE for line in source.lines)
    pictures = sum(len(picture.photo) + len(picture.emblem) for picture in source.extras.pictures)
    size = text + (pictures + sum(len(file.content) for file in source.attachments)) * 4 // 3  # they are kept in base64
    if size <= _SHORT_BYTES:
        return True
    most = transaction.app.settings.limits.held_bytes
    return text <= _LONGEST_TEXT_SHOWN and holds.total_bytes(transaction.connection) + size <= most


def _campaigns_of(request: Request, script: Script) -> list[OpenCampaign]:
    campaigns = []
    for statement in script.statements:
        try:
            request = aimed(request, statement.action) if statement.action else request
            campaigns.append(request.opened)
        except Refusal:
            continue  # it is refused again, and reported, on release
    return campaigns
