"""Asking whether some orders were meant. They are held, with their effects named, until the answer comes (C40)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from msgspec import structs

from engine.core.actions import Accept, ActFor, AddPhotos, Correct, Decline, PrefixAction, RemoveWriteUp, WriteUp
from engine.core.days import ONE_DAY, Day
from engine.core.events import Refusal
from engine.core.names import match
from engine.core.state import Army
from engine.rulesets import declaration_of
from gateway.messages import Message, ReplyContext, private
from gateway.orders import held_orders
from gateway.orders.late_orders import step_missed
from gateway.orders.names import armies_of_person
from gateway.orders.receipt import Line, Receipt
from gateway.orders.replies import StepMissed
from gateway.orders.request import Request
from gateway.orders.runner import rehearse
from gateway.rendering import view_for
from gateway.storage import holds
from gateway.storage.holds import HeldActions, Hold
from parser.english.blocks import innermost
from parser.orders.model import Statement

_NEED_NO_OPEN_BATTLE = (Accept, Decline, Correct, WriteUp, RemoveWriteUp, AddPhotos)


@dataclass(frozen=True)
class Choice:
    statements: Sequence[Statement]
    rehearsal: Receipt


@dataclass(frozen=True)
class Question:
    hold: Hold
    choices: list[list[str]]  # each one's effects, in the game's words
    missed: StepMissed | None = None  # why it is asked, if the orders were clear enough

    def message(self, request: Request) -> Message:
        assert isinstance(self.hold.content, HeldActions)
        context = structs.replace(self.hold.content.context, hold=self.hold.id, is_answer=True, passed=None)
        facts = private(choices=self.choices, lapses=self.hold.lapses, missed=self.missed and self.missed.facts)
        return Message("question", [facts], request.campaign_if_any, context, request.requester.thread)


def rehearsed(request: Request, readings: Sequence[Sequence[Statement]]) -> list[Choice]:
    return [Choice(statements, rehearse(request, statements)) for statements in readings]


def ask(request: Request, choices: Sequence[Choice]) -> Question:
    """The question is also the confirmation of a drastic order, since it shows what that would do."""
    withdraw_questions(request)
    confirmed = [[structs.replace(one, is_confirmed=True) for one in choice.statements] for choice in choices]
    hold = held_orders.hold_actions(request, *confirmed, is_question=True)
    missed = step_missed(request, [statement for choice in choices for statement in choice.statements])
    return Question(hold, [_effects(request, choice) for choice in choices], missed)


def withdraw_questions(request: Request) -> None:
    """One question at a time, so that a yes cannot run what its writer has since thought better of."""
    for hold in holds.find(request.transaction.connection, person=request.requester.person):
        if hold.is_question:
            holds.remove(request.transaction.connection, hold.id)


def narrow_to(request: Request, hold: Hold, number: int) -> ReplyContext | None:
    """Leave only one choice to be confirmed, and give the context that does so. None if there is no such choice."""
    held, connection = hold.content, request.transaction.connection
    others = held.others if isinstance(held, HeldActions) else []
    if number > 1 + len(others):
        return None
    if number > 1 and isinstance(held, HeldActions):
        holds.remove(connection, hold.id)
        hold = holds.add(
            connection, hold.person, hold.lapses, structs.replace(held, actions=others[number - 2], others=[])
        )
    return structs.replace(request.context, hold=hold.id)


def asked_again(request: Request, hold: Hold) -> Question:
    held = hold.content
    assert isinstance(held, HeldActions)
    limits = request.transaction.app.list_limits
    readings = [
        held_orders.statements_of(structs.replace(held, actions=one), limits) for one in (held.actions, *held.others)
    ]
    as_then = replace(request, context=held.context)
    return Question(hold, [_effects(as_then, choice) for choice in rehearsed(as_then, readings)])


def effects_of_interpreted(request: Request, statements: Sequence[Statement]) -> dict[str, str]:
    """By each order's text. One that would fail has no effect to name."""
    if not any(statement.is_interpreted for statement in statements):
        return {}
    possible = [line for line in rehearse(request, statements).lines if line.outcome == "done"]
    return {line.statement.text: _effect(request, line.statement, None) for line in possible}


def _effects(request: Request, choice: Choice) -> list[str]:
    tried = {line.statement.text: line for line in choice.rehearsal.lines}
    return [_effect(request, statement, tried.get(statement.text)) for statement in choice.statements]


def _effect(request: Request, statement: Statement, line: Line | None, for_army: Army | None = None) -> str:
    app, action = request.transaction.app, statement.action
    campaign = request.campaign_if_any
    view = view_for(app, request.transaction.connection, campaign, request.requester.person)
    view |= {"me": for_army} if for_army else {}
    if isinstance(action, ActFor):
        for_army = _army_acted_for(request, action)
    if action is None or (isinstance(action, ActFor) and for_army is None):
        return app.wording.phrase("effects", "other", view | {"text": statement.text})
    facts: dict[str, Any] = structs.asdict(action) | {"text": statement.text}
    days = {field: _date_of(value, request) for field, value in facts.items() if isinstance(value, Day)}
    facts |= days
    if isinstance(action, PrefixAction):
        inner = structs.replace(statement, text=action.text, action=action.order)
        facts |= {"inner": _effect(request, inner, None, for_army), "for_army": for_army}
    needs_battle = "battle" in facts and not isinstance(action, _NEED_NO_OPEN_BATTLE)
    if campaign is not None and needs_battle:
        own = campaign.battles_of(view["me"].name) if view["me"] else list(campaign.battles.values())
        facts["battle"] = campaign.battles.get(facts["battle"] or request.actor.answering.battle or 0) or next(
            iter(own), None
        )
    is_worded = app.wording.has_phrase("effects", type(action).__name__)
    is_worded &= all(days.values()) and not (needs_battle and facts["battle"] is None)
    words = app.wording.phrase("effects", type(action).__name__ if is_worded else "other", view | facts)
    if line is None or not declaration_of(type(innermost(action))).drastic:
        return words
    preview = app.wording.render("happenings.txt", view | {"events": line.events, "campaign": line.campaign}).strip()
    return app.wording.phrase("effects", "drastic", view | {"words": words, "preview": preview})


def _army_acted_for(request: Request, action: ActFor) -> Army | None:
    """None too for an order that no referee may give, whose effect might show what is sealed (C3)."""
    campaign = request.campaign_if_any
    if campaign is None or not declaration_of(type(innermost(action))).may_be_by_proxy:
        return None
    name = match(action.army, campaign.armies)
    names = [name] if name else armies_of_person(request, action.army)
    return campaign.armies[names[0]] if len(names) == 1 else None


def _date_of(day: Day, request: Request) -> date | None:
    """None if it has passed since the question was first asked."""
    today = request.inputs.at.astimezone(request.campaign.zone).date()
    try:
        return day.next_from(today - ONE_DAY if day.day else today)
    except Refusal:
        return None
