"""What became of each order of a request, and the confirmation that says so."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.core.events import Event, Refusal
from engine.core.facts import Reply
from engine.core.orders.requests import Confirm
from engine.core.state import AnyCampaign
from engine.rulesets import declaration_of, every_order, rules_of
from gateway.messages import Message, ReplyContext, private, public
from gateway.orders.own_notices import PRINTED_WHOLE
from gateway.orders.request import Requester
from gateway.orders.transaction import GameTransaction
from gateway.rendering import RenderedMessage, render, view_for
from gateway.storage import people
from parser.english.courtesies import is_pleasantry
from parser.orders.model import Extras, Statement
from parser.readings import IgnoredLine
from templates.filters import without_dice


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
    notices: Sequence[Message] = ()  # to the requester, which the confirmation stands in for
    leftovers: Extras = Extras()  # that no order took

    @property
    def failed(self) -> bool:
        return any(line.outcome == "refused" for line in self.lines)

    @property
    def is_answered_by_jobs(self) -> bool:
        """All that it has to say is that a map, digest or post follows, which is answer enough."""
        kinds = {event.kind for line in self.lines for event in line.events} - {"using"}
        is_all_done = all(line.outcome == "done" and line.events for line in self.lines)
        return kinds == {"on_its_way"} and is_all_done and not (self.ignored_lines or self.is_cut_short)

    @property
    def summary(self) -> str:
        outcomes = [line.outcome for line in self.lines]
        return ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in dict.fromkeys(outcomes)) or "no orders"


def confirmation(
    transaction: GameTransaction, requester: Requester, receipt: Receipt, *, in_public: bool = False
) -> Message:
    done = [line for line in receipt.lines if line.outcome == "done" and not receipt.dry_run]
    published = [event for line in done for event in line.events if not event.private]
    lines = [_worded(transaction, requester, line, in_public) for line in receipt.lines]
    notices = [
        _printed(transaction, requester, receipt, notice) for notice in receipt.notices if notice.kind in PRINTED_WHOLE
    ]
    if notices:
        last = next(line for line in reversed(lines) if line["outcome"] == "done")
        last["words"] = "\n\n".join([last["words"], *(notice.body for notice in notices)])
    details = private(
        lines=lines,
        **_tally(lines),
        notices=notices,
        with_map=any(
            notice.kind == "start" and notice.context.campaign == receipt.context.campaign for notice in receipt.notices
        ),
        asides=worth_listing(transaction, requester, receipt.ignored_lines),
        takes_sentences=requester.proof != "host",
        is_cut_short=receipt.is_cut_short,
        failed=receipt.failed,
        lapses=receipt.lapses,
        dry_run=receipt.dry_run,
        answered=in_public or any(event.kind in ("status", "help") for line in receipt.lines for event in line.events),
    )
    parts = [public(events=published), details] if published else [details]
    return Message("confirmation", parts, receipt.campaign, receipt.context, requester.thread)


def _tally(lines: list[dict[str, Any]]) -> dict[str, Any]:
    """A `confirm` that released orders is not counted beside them."""
    tried = [line for line in lines if line["outcome"] != "untried"]
    tried = tried[1:] if len(tried) > 1 and tried[0]["title"] == "confirm" else tried
    done = [line for line in tried if line["outcome"] == "done"]
    return {
        "tried": tried,
        "done": sum(not line["question"] for line in done),
        "refused": next((line for line in tried if line["outcome"] == "refused"), None),
        "small_prints": [line["small_print"] for line in done if line["small_print"]],
        "for_good": any(line["for_good"] for line in tried),
    }


def worth_listing(transaction: GameTransaction, requester: Requester, ignored: list[IgnoredLine]) -> list[IgnoredLine]:
    if not ignored:
        return []
    name = f"{people.name_of(transaction.connection, requester.person)} {requester.identity.handle.partition('@')[0]}"
    return [line for line in ignored if line.why != "chat" or line.has_price or not is_pleasantry(line.text, name)]


def _printed(transaction: GameTransaction, requester: Requester, receipt: Receipt, notice: Message) -> RenderedMessage:
    """It says what to do next, so it must know of the orders below the one that caused it."""
    if notice.context.campaign == receipt.context.campaign and not receipt.dry_run:
        notice = replace(notice, campaign=receipt.campaign)
    return render(transaction.app, transaction.connection, notice, requester.person)


def _worded(transaction: GameTransaction, requester: Requester, line: Line, in_public: bool) -> dict[str, Any]:
    """Each line is worded by itself, since one message may give orders in campaigns with different rules.

    Its `words` are all that there is to say. A template can instead put `told` in place and `small_print` at the foot.
    """
    app, statement, refusal = transaction.app, line.statement, line.refusal
    view = view_for(app, transaction.connection, line.campaign, requester.person, in_public=in_public)
    small_print = ""
    if refusal is not None:
        told = app.wording.phrase("refusals", refusal.reason, view | refusal.facts)
    else:
        told = app.wording.render("happenings.txt", view | {"events": without_dice(line.events), "brief": True}).strip()
        if any(event.kind in ("roll", "started") for event in line.events):
            small_print = app.wording.render("small_print.txt", view | {"events": line.events}).strip()
    orders = rules_of(line.campaign).orders if line.campaign else every_order()
    verb = refusal.facts.get("verb") if refusal else None
    declared = declaration_of(type(statement.action)) if statement.action else None
    return {
        "text": statement.text,
        "is_interpreted": statement.is_interpreted,
        "outcome": line.outcome,
        "title": declared.title if declared else verb,
        "for_good": bool(declared and declared.for_good),
        "words": f"{told}\n{small_print}".strip(),
        "told": told,
        "small_print": small_print,
        "rule": refusal and refusal.rule,
        "usages": list(dict.fromkeys(order.usage for order in orders if order.verb == verb)) if verb else [],
        "question": isinstance(statement.action, Confirm) or line.is_question,
        "unclosed": statement.unclosed,
    }
