"""Asking the real owner of an identity whether some orders are theirs."""

from engine.core.events import Refusal
from gateway.messages import Message, ReplyContext, private
from gateway.orders.handlers import aimed
from gateway.orders.held_orders import lapse_time
from gateway.orders.request import Request, Requester
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import holds
from parser.orders.model import Script


def challenge(transaction: GameTransaction, requester: Requester, script: Script) -> None:
    """Hold a whole message, and show it to whom it claims to be from."""
    campaigns = _campaigns_of(Request(transaction, requester, requester.context), script)
    held = holds.HeldText(script.source, requester.context, {one.row.id: one.row.entry for one in campaigns})
    hold = holds.add(transaction.connection, requester.person, lapse_time(transaction, campaigns), held)
    shown = private(
        statements=script.statements,
        attachments=script.source.attachments,
        asides=script.ignored_lines,
        is_cut_short=script.is_cut_short,
        lapses=hold.lapses,
    )
    id, campaign = (campaigns[-1].row.id, campaigns[-1].campaign) if campaigns else (None, None)
    context = ReplyContext(id, hold=hold.id)
    transaction.send(requester.identity, Message("challenge", [shown], campaign, context, requester.thread))


def _campaigns_of(request: Request, script: Script) -> list[OpenCampaign]:
    campaigns = []
    for statement in script.statements:
        try:
            request = aimed(request, statement.action) if statement.action else request
            campaigns.append(request.opened)
        except Refusal:
            continue  # it is refused again, and reported, on release
    return campaigns
