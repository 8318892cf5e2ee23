"""What became of each order of a mail, and the confirmation that says so."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from engine.core.events import Entry, Event, Refusal
from engine.core.orders.requests import Confirm
from engine.core.state import AnyCampaign
from engine.rulesets import every_order, rules_of
from gateway.desk.counter import Caller
from gateway.desk.sitting import Sitting
from gateway.post.letters import Letter
from gateway.post.wording import Words, view_of
from gateway.proof.keys import Context
from parser.orders.model import Aside, Statement


class Line(Struct):
    statement: Statement
    outcome: Literal["done", "refused", "held", "untried"]
    events: list[Event] = []
    refusal: Refusal | None = None
    campaign: AnyCampaign | None = None  # as it stood afterwards
    entry: Entry | None = None


class Receipt(Struct):
    lines: list[Line]
    asides: list[Aside]
    campaign: AnyCampaign | None
    context: Context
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


def confirm(sitting: Sitting, caller: Caller, receipt: Receipt) -> Words:
    lines = [_worded(sitting, caller, line) for line in receipt.lines]
    facts = {
        "lines": lines,
        "asides": receipt.asides,
        "is_cut_short": receipt.is_cut_short,
        "failed": receipt.failed,
        "lapses": receipt.lapses,
        "dry_run": receipt.dry_run,
        "answered": any(event.kind in ("status", "help") for line in receipt.lines for event in line.events),
    }
    return sitting.send(
        Letter(
            to=caller.address,
            kind="confirmation",
            facts=facts,
            campaign=receipt.campaign,
            context=receipt.context,
            thread=caller.thread,
        )
    )


def _worded(sitting: Sitting, caller: Caller, line: Line) -> dict[str, Any]:
    """Each line is worded by itself, since one mail may give orders in campaigns with different rules."""
    office, statement, refusal = sitting.office, line.statement, line.refusal
    view = view_of(office, line.campaign, caller.person)
    if refusal is not None:
        words = office.wording.phrase("refusals", refusal.reason, view | refusal.facts)
    else:
        words = office.wording.render("happenings.txt", view | {"events": line.events}).strip()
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
