"""Orders in reply to a message whose step has closed. They never run in a later step unasked (H29)."""

from collections.abc import Iterable

from engine.core.orders.requests import Check
from engine.rulesets import rules_of
from gateway.orders.replies import StepMissed
from gateway.orders.request import Request
from parser.english.blocks import innermost
from parser.orders.model import Statement


def step_missed(request: Request, statements: Iterable[Statement]) -> StepMissed | None:
    """The step that any of them belongs to, if it is over."""
    context = request.requester.context
    if context.campaign is None or context.step is None:
        return None
    campaign = request.transaction.open_campaign(context.campaign).campaign
    is_elsewhere = False
    for action in (innermost(statement.action) for statement in statements if statement.action):
        if isinstance(action, Check):
            break
        if slug := getattr(action, "slug", None):
            is_elsewhere = slug != campaign.setup.slug
        elif not is_elsewhere and (missed := rules_of(campaign).missed_step(campaign, context.step, action)):
            return StepMissed(missed)
    return None
