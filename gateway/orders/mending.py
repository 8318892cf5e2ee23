"""What a refused order was probably meant to be."""

import re
from dataclasses import dataclass, replace

from msgspec import structs

from engine.core.actions import ActFor, Action, PrefixAction, Say
from engine.core.events import Refusal
from engine.core.outputs.refusals import NotAReferee, UnknownName
from engine.core.outputs.undo import CannotUndo, NothingToUndo
from engine.rulesets import declaration_of
from gateway.orders.interpretation import script_of_orders, understand_in
from gateway.orders.questions import Choice, rehearsed
from gateway.orders.receipt import Receipt
from gateway.orders.request import Request
from gateway.rendering import view_of
from parser.orders.model import Script, Statement


@dataclass(frozen=True)
class Mended:
    choices: list[Choice]  # each with the orders that stood below the refused one
    is_sure: bool  # only a name was at fault, and it can be only one thing


def mend(request: Request, receipt: Receipt) -> Mended | None:
    place = next(place for place, line in enumerate(receipt.lines) if line.outcome == "refused")
    statement, refusal = receipt.lines[place].statement, receipt.lines[place].refusal
    request = replace(request, chosen=receipt.context.campaign or request.chosen).settled()
    if refusal is None or request.chosen is None or receipt.dry_run or statement.is_confirmed:
        return None
    if isinstance(refusal.cause, NotAReferee | CannotUndo) and not isinstance(refusal.cause, NothingToUndo):
        view = view_of(request.transaction.app, request.campaign)
        is_undo = isinstance(refusal.cause, CannotUndo)
        lines = (
            request.transaction.app.wording.phrase("effects", "please_undo", view) if is_undo else statement.text,
            *statement.block,
        )
        appeal = Statement("say to referee", Say("referee", lines=lines), block=list(lines))
        return Mended(choices, is_sure=False) if (choices := _possible(request, [[appeal]])) else None
    readings, is_sure = _as_a_sentence(request, statement, refusal)
    below = [line.statement for line in receipt.lines[place + 1 :]]
    for candidates in (readings, _as_suggested(request, statement, refusal)):
        changed = [[*one, *below] for one in candidates if [s.action for s in one] != [statement.action]]
        if choices := _possible(request, changed):
            return Mended(choices, is_sure and candidates is readings and "typed" in refusal.facts)
    return None


def _possible(request: Request, readings: list[list[Statement]]) -> list[Choice]:
    return [choice for choice in rehearsed(request, readings) if not choice.rehearsal.failed]


def _as_a_sentence(request: Request, statement: Statement, refusal: Refusal) -> tuple[list[list[Statement]], bool]:
    if statement.action is None or statement.block:
        return [], False
    line = script_of_orders(request, [statement.text])
    understanding = understand_in(request, Script(line.source))
    readings = [script_of_orders(request, orders).statements for orders in understanding.choices]
    readings = [one for one in readings if all(_keeps_prefix(statement.action, new.action, refusal) for new in one)]
    return readings, not understanding.is_doubtful and understanding.words is None


def _keeps_prefix(refused: Action, reading: Action | None, refusal: Refusal) -> bool:
    """An order for an army, or for a later day, stays one. But "As I said:" names no army."""
    if not isinstance(refused, PrefixAction) or type(reading) is type(refused):
        return True
    cause = refusal.cause
    names_nobody = isinstance(refused, ActFor) and isinstance(cause, UnknownName) and cause.typed == refused.army
    return (
        names_nobody
        and reading is not None
        and declaration_of(type(reading)).role == "referee"
        and type(reading) is type(refused.order)
    )


def _as_suggested(request: Request, statement: Statement, refusal: Refusal) -> list[list[Statement]]:
    """The refusal's own "did you mean"."""
    typed, suggestion = refusal.facts.get("typed") or refusal.facts.get("slug"), refusal.facts.get("suggestion")
    text = refusal.facts.get("meant")
    if typed and isinstance(suggestion, str):
        text = re.sub(re.escape(typed), lambda _: suggestion, statement.text, count=1, flags=re.IGNORECASE)
    if not isinstance(text, str):
        return []
    block = [*statement.block, "end"] if statement.block else []
    statements = script_of_orders(request, [text, *block]).statements
    return [[structs.replace(one, span=statement.span) for one in statements]] if statements else []
