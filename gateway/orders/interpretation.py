"""Giving the interpreter what it needs to know of a home, and making scripts of what it understood."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from engine import steps
from engine.core.actions import Accept, Decline
from engine.core.events import Refusal
from engine.core.names import fold
from engine.core.orders.requests import Confirm, Undo
from gateway.orders import held_orders, links, rulebook
from gateway.orders.handlers import aimed
from gateway.orders.request import Request, Requester
from gateway.orders.transaction import GameTransaction
from gateway.storage import campaigns, people
from gateway.storage.holds import AddressChange
from parser.mail.model import Line
from parser.orders.model import Extras, Script, Source
from parser.orders.script import open_lists, read_script
from parser.understanding.model import Understanding
from parser.understanding.plain import is_plain, may_ask_to_join
from parser.understanding.write_ups import write_up_in

if TYPE_CHECKING:
    from parser.english.interpreter.situation import Situation

_MOST_CAMPAIGNS_TRIED = 4


@dataclass(frozen=True)
class Interpretation:
    request: Request  # turned to the campaign that the message is about
    typed: Script
    understanding: Understanding
    scripts: list[Script]  # one for each way to read it

    @property
    def script(self) -> Script:
        """The likeliest reading, which may have no orders."""
        return self.scripts[0] if self.scripts else Script(self.typed.source, [], self.understanding.ignored_lines)


def interpret(transaction: GameTransaction, requester: Requester, script: Script) -> Interpretation:
    request = Request(transaction, requester, requester.context, script.source.attachments, extras=script.source.extras)
    if not script.statements and transaction.app.settings.forums_by_channel and (code := links.code_in(script)):
        script = script_of_orders(request, [f"link {code}"])
    exact = Interpretation(request, script, Understanding(is_exact=True), [script])
    is_too_many = len(script.statements) > transaction.app.settings.limits.orders_per_mail
    if is_too_many or (is_plain(script, _name_of(request)) and not _may_mean_otherwise(request, script)):
        return exact
    if requester.proof == "none" and not (script.statements or may_ask_to_join(script) or request.memberships):
        return exact  # most of a stranger's mail is spam, and is not worth reading
    readings = [(one, understand_in(one, script)) for one in _campaigns_meant(request, script)]
    if len(readings) > 1:
        return _across_campaigns(readings, script)
    return _with_scripts(*readings[0], script) if readings else exact


def _name_of(request: Request) -> str:
    return people.name_of(request.transaction.connection, request.requester.person)


def _may_mean_otherwise(request: Request, script: Script) -> bool:
    """With nothing held, "Confirmed" may be about a report. To a question, "undo" means no, and "I accept" yes."""
    kinds = {type(statement.action) for statement in script.statements}
    if request.context.hold is not None:
        return bool(kinds & {Undo, Accept, Decline})
    return Accept in kinds or (Confirm in kinds and held_orders.answered_hold(request) is None)


def _campaigns_meant(request: Request, script: Script) -> list[Request]:
    for action in (statement.action for statement in script.statements if statement.action):
        try:
            request = aimed(request, action)
        except Refusal:
            continue
        if request.chosen:
            return [request]
    request = request.settled()
    if request.chosen and request.context.campaign:
        return [request]
    named = campaigns_named_in(request.transaction.connection, script)
    own = [member.campaign for member in request.memberships if member.status != "ended"]
    meant = [request.chosen, *named] if request.chosen else named or own  # a player of one may ask to join another
    return [replace(request, chosen=id) for id in list(dict.fromkeys(meant))[:_MOST_CAMPAIGNS_TRIED]]


def campaigns_named_in(connection: Connection, script: Script) -> list[int]:
    typed = fold(" ".join(line.text[:500] for line in script.source.lines[:50]))
    return [row.id for row in campaigns.every(connection) if fold(row.name) in typed][:_MOST_CAMPAIGNS_TRIED]


def understand_in(request: Request, script: Script) -> Understanding:
    from parser.understanding.outcome import understand  # the interpreter is slow to load, and exact orders skip it

    return understand(script, situation_of(request))


def situation_of(request: Request) -> "Situation":
    from parser.english.interpreter.situation import Situation

    campaign, context, actor = request.campaign, request.context, request.actor
    connection, at = request.transaction.connection, request.inputs.at
    hold = held_orders.answered_hold(request)
    is_answer = context.hold is not None or (hold is not None and context.campaign is None)
    held = hold.content if hold and not isinstance(hold.content, AddressChange) else None
    asked = held_orders.statements_of(held, None) if held else []
    return Situation(
        campaign,
        actor.person,
        steps.options(campaign, actor, at),
        at.astimezone(campaign.zone).date(),
        {person: people.name_of(connection, person) for person in (*campaign.people, actor.person)},
        actor.answering,
        answers_notice=context.campaign is not None and not context.is_answer,
        answers_question=is_answer,
        answers_person=context.passed is not None,
        asked=[statement.action for statement in asked if statement.action],
        is_rule=lambda topic: bool(rulebook.rules_about(topic, campaign.setup.rules)),
        has_pictures=bool(request.extras.pictures),
        has_attachments=bool(request.attachments),
    )


def _across_campaigns(readings: list[tuple[Request, Understanding]], script: Script) -> Interpretation:
    """A sentence that makes sense in only one of the writer's campaigns is for that one."""
    fitting = [(request, one) for request, one in readings if one.choices and not one.is_exact]
    if not fitting:
        request, understanding = readings[0]
        return _with_scripts(replace(request, chosen=None) if understanding.choices else request, understanding, script)
    choices = [[f"campaign {request.opened.row.slug}", *orders] for request, one in fitting for orders in one.choices]
    request, first = fitting[0]
    return _with_scripts(
        request, replace(first, choices=choices, fallback=[], is_doubtful=first.is_doubtful or len(choices) > 1), script
    )


def _with_scripts(request: Request, understanding: Understanding, typed: Script) -> Interpretation:
    typed.source.extras = Extras(request.extras.pictures, write_up_in(typed, understanding))
    request = replace(request, extras=typed.source.extras)
    if understanding.is_exact:
        scripts = [Script(typed.source, typed.statements, understanding.ignored_lines, typed.is_cut_short)]
    else:
        scripts = list(_scripts(request, understanding, typed))
    return Interpretation(request, typed, understanding, scripts)


def _scripts(request: Request, understanding: Understanding, typed: Script) -> Iterator[Script]:
    for orders in understanding.choices:
        script = script_of_orders(request, orders)
        script.ignored_lines += [line for line in understanding.ignored_lines if line not in script.ignored_lines]
        script.is_cut_short = typed.is_cut_short
        yield script


def script_of_orders(request: Request, orders: list[str]) -> Script:
    lines = [Line(line, "typed") for order in orders for line in order.split("\n")]
    script = read_script(Source(lines, list(request.attachments), extras=request.extras, is_interpreted=True), None)
    if request.requester.proof != "none":
        open_lists(script, request.transaction.lists)
    return script
