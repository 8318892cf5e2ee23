"""Orders that only ask, or that say how the lines below them are meant."""

from dataclasses import replace
from typing import Any, get_args

from digests.scenes import has_map
from engine import steps
from engine.core.actions import Roster
from engine.core.events import Refusal
from engine.core.names import match
from engine.core.orders import requests
from engine.core.outputs.refusals import NoSuchBattle
from engine.core.setup import ForumFormat
from engine.core.state import AnyCampaign
from engine.rulesets import every_order, rules_of
from gateway.orders import refusals, replies, rulebook
from gateway.orders.request import Request, Result
from gateway.storage import campaigns, jobs


def show_help(request: Request, action: requests.Help) -> Result:
    campaign = request.campaign_if_any
    orders = list(rules_of(campaign).orders if campaign else every_order())
    fitting = [order for order in orders if action.topic in (order.title, *order.title.split())]
    rules = _rules_explained(action.topic, campaign) if action.topic else []
    if fitting or rules:
        return Result([*([replies.Help(action.topic, fitting)] if fitting else []), *rules])
    if campaign is None:
        orders = list({order.action: order for order in orders if order.role == "anyone"}.values())
    elif request.requester.person not in campaign.setup.referees:
        orders = [order for order in orders if order.role != "referee"]
    return Result([replies.Help(None, orders, action.topic)])


def _rules_explained(topic: str, campaign: AnyCampaign | None) -> list[replies.RuleHelp]:
    rules = rulebook.rules_about(topic, campaign.setup.rules if campaign else None)
    if not rules and (number := rulebook.number_in(topic)):
        raise Refusal(None, refusals.NoSuchRule(number))
    return [
        replies.RuleHelp(
            rule.number, rule.title, rule.text, rulebook.changed_settings(rule, campaign.setup) if campaign else {}
        )
        for rule in rules
    ]


def list_campaigns(request: Request, _: requests.ListCampaigns) -> Result:
    return Result([replies.Campaigns(campaigns.every(request.transaction.connection))])


def show_roster(request: Request, action: Roster) -> Result:
    """Anyone may read one (C3), so a name that is found in some campaign needs no `campaign` line."""
    connection = request.transaction.connection
    for row in reversed(campaigns.every(connection)) if action.force and request.opened_if_any is None else ():
        campaign = campaigns.load(connection, row.id)[1]
        if match(action.force or "", rules_of(campaign).forces(campaign)):
            request = replace(request, chosen=row.id)
            break
    return Result(entry=steps.apply(request.campaign, request.actor, action, request.inputs), then=request)


def use_campaign(_: Request, __: requests.UseCampaign) -> Result:
    return Result([replies.Using()])


def begin_dry_run(request: Request, _: requests.Check) -> Result:
    return Result([replies.Checking()], then=replace(request, is_dry_run=True))


def send_map(request: Request, _: requests.ShowMap) -> Result:
    if not has_map(request.opened.row.rules):
        raise Refusal(None, refusals.NoMap())
    return _queue(request, jobs.SendMap)


def send_digest(request: Request, action: requests.Digest) -> Result:
    return _queue(request, jobs.SendDigest, format=_format(action.format, "html"))


def send_battle_post(request: Request, action: requests.PostBattle) -> Result:
    if not 0 < action.battle <= request.opened.campaign.last_battle:
        raise Refusal("C10", NoSuchBattle(action.battle))
    format = _format(action.format) or request.campaign.setup.forum or "text"
    return _queue(request, jobs.SendBattlePost, battle=action.battle, format=format)


def _format(typed: str | None, *also: str) -> str | None:
    formats = (*get_args(ForumFormat), *also)
    if typed is not None and typed not in formats:
        raise Refusal(None, refusals.NoSuchFormat(typed, formats))
    return typed


def _queue(request: Request, job: type[jobs.SendMap | jobs.SendDigest | jobs.SendBattlePost], **fields: Any) -> Result:
    asker = request.requester
    request.transaction.queue(
        job(campaign=request.opened.row.id, to=str(asker.identity), thread=asker.thread, **fields)
    )
    return Result([replies.OnItsWay()])
