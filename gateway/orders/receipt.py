"""What became of each order of a request, and the confirmation that says so."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from engine.core.events import Event, Refusal
from engine.core.facts import Reply
from engine.core.orders.requests import Confirm
from engine.core.state import AnyCampaign
from engine.rulesets import declaration_of, every_order, rules_of
from gateway.messages import Message, ReplyContext, private, public
from gateway.orders.request import Requester
from gateway.orders.transaction import GameTransaction
from gateway.rendering import view_for
from parser.orders.model import Statement
from parser.readings import IgnoredLine


class Line(Struct, frozen=True):
    statement: Statement
    outcome: Literal["done", "refused", "held", "untried"]
    events: Sequence[Event | Reply] = ()
    refusal: Refusal | None = None
    campaign: AnyCampaign | None = None  # as it stood afterwards

    @property
    def is_question(self) -> bool:
        action = self.statement.action
        return action is not None and declaration_of(type(action)).question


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


def confirmation(transaction: GameTransaction, requester: Requester, receipt: Receipt) -> Message:
    done = [line for line in receipt.lines if line.outcome == "done" and not receipt.dry_run]
    published = [event for line in done for event in line.events if not event.private]
    details = private(
        lines=[_worded(transaction, requester, line) for line in receipt.lines],
        asides=receipt.ignored_lines,
        is_cut_short=receipt.is_cut_short,
        failed=receipt.failed,
        lapses=receipt.lapses,
        dry_run=receipt.dry_run,
        answered=any(event.kind in ("status", "help") for line in receipt.lines for event in line.events),
    )
    parts = [public(events=published), details] if published else [details]
    return Message("confirmation", parts, receipt.campaign, receipt.context, requester.thread)


def _worded(transaction: GameTransaction, requester: Requester, line: Line) -> dict[str, Any]:
    """Each line is worded by itself, since one message may give orders in campaigns with different rules."""
    app, statement, refusal = transaction.app, line.statement, line.refusal
    view = view_for(app, transaction.connection, line.campaign, requester.person)
    if refusal is not None:
        words = app.wording.phrase("refusals", refusal.reason, view | refusal.facts)
    else:
        words = app.wording.render("happenings.txt", view | {"events": line.events}).strip()
    orders = rules_of(line.campaign).orders if line.campaign else every_order()
    verb = refusal.facts.get("verb") if refusal else None
    return {
        "text": statement.text,
        "outcome": line.outcome,
        "words": words,
        "rule": refusal and refusal.rule,
        "usages": list(dict.fromkeys(order.usage for order in orders if order.verb == verb)),
        "question": isinstance(statement.action, Confirm) or line.is_question,
        "unclosed": statement.unclosed,
    }
