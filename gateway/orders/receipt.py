"""What became of each order of a mail, and the confirmation that says so."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from engine.core.events import Entry, Event, Refusal
from engine.core.orders.requests import Confirm
from engine.core.state import AnyCampaign
from engine.rulesets import every_order, rules_of
from gateway.channels.mail.keys import ReplyContext
from gateway.channels.mail.outgoing.text import RenderedMessage, view_of
from gateway.messages import Message
from gateway.orders.transaction import GameTransaction
from gateway.orders.workspace import Requester
from parser.orders.model import Statement
from parser.readings import IgnoredLine


class Line(Struct):
    statement: Statement
    outcome: Literal["done", "refused", "held", "untried"]
    events: list[Event] = []
    refusal: Refusal | None = None
    campaign: AnyCampaign | None = None  # as it stood afterwards
    entry: Entry | None = None


class Receipt(Struct):
    lines: list[Line]
    ignored_lines: list[IgnoredLine]
    campaign: AnyCampaign | None
    context: ReplyContext
    lapses: datetime | None  # of orders that wait for `confirm`
    dry_run: bool
    is_cut_short: bool

    @property
    def failed(self) -> bool:
        return any(line.outcome == "refused" for line in self.lines)

    @property
    def summary(self) -> str:
        outcomes = [line.outcome for line in self.lines]
        return ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in dict.fromkeys(outcomes)) or "no orders"


def confirm(transaction: GameTransaction, requester: Requester, receipt: Receipt) -> RenderedMessage:
    lines = [_worded(transaction, requester, line) for line in receipt.lines]
    facts = {
        "lines": lines,
        "asides": receipt.ignored_lines,
        "is_cut_short": receipt.is_cut_short,
        "failed": receipt.failed,
        "lapses": receipt.lapses,
        "dry_run": receipt.dry_run,
        "answered": any(event.kind in ("status", "help") for line in receipt.lines for event in line.events),
    }
    return transaction.send(
        Message(
            to=requester.address,
            kind="confirmation",
            facts=facts,
            campaign=receipt.campaign,
            context=receipt.context,
            thread=requester.thread,
        )
    )


def _worded(transaction: GameTransaction, requester: Requester, line: Line) -> dict[str, Any]:
    """Each line is worded by itself, since one mail may give orders in campaigns with different rules."""
    app, statement, refusal = transaction.app, line.statement, line.refusal
    view = view_of(app, line.campaign, requester.person)
    if refusal is not None:
        words = app.wording.phrase("refusals", refusal.reason, view | refusal.facts)
    else:
        words = app.wording.render("happenings.txt", view | {"events": line.events}).strip()
    orders = rules_of(line.campaign).orders if line.campaign else every_order()
    own = [order for order in orders if order.action is type(statement.action)]
    verb = refusal.facts.get("verb") if refusal else None
    return {
        "text": statement.text,
        "outcome": line.outcome,
        "words": words,
        "rule": refusal and refusal.rule,
        "usages": list(dict.fromkeys(order.usage for order in orders if order.verb == verb)),
        "question": isinstance(statement.action, Confirm) or all(order.question for order in own),
        "unclosed": statement.unclosed,
    }
