"""Whom the campaign is waiting for, as a referee's `status` shows it."""

from typing import TypedDict

from engine.core.battles.appeals import appeals_for
from engine.core.ids import ArmyName, PersonId
from engine.core.lifecycle.waits import awaited
from engine.core.orders.sealed import scripted_by
from engine.core.outputs.battle_events import BattleResult
from engine.core.results import Appeal
from engine.core.state import Scripted
from engine.core.transition import AnyTransition


class Overview(TypedDict):
    missing: list[ArmyName]  # from the present step
    missing_from_battle: dict[int, list[ArmyName]]
    appeals: list[tuple[BattleResult, Appeal]]
    not_joined: list[PersonId]
    scripted: list[Scripted]  # the reader's own


def overview(transition: AnyTransition) -> Overview:
    campaign = transition.campaign
    return {
        "missing": awaited(transition, None),
        "missing_from_battle": {battle: awaited(transition, battle) for battle in campaign.battles},
        "appeals": [(past.result, campaign.appeals[past.battle.id]) for past in appeals_for(transition)],
        "not_joined": [person for person in campaign.invited if campaign.army_of(person) is None],
        "scripted": scripted_by(campaign, transition.actor.person),
    }
