"""The state that anyone may see: no address and no sealed order (C3)."""

from typing import Any

import msgspec

from engine.core.ruleset import AnyRuleSet
from engine.core.scoring.standings import standings
from engine.core.state import AnyCampaign


def public_state(rules: AnyRuleSet, campaign: AnyCampaign) -> dict[str, Any]:
    setup = campaign.setup
    table = {line.army: line for line in standings(rules, campaign)}
    view: dict[str, Any] = {
        "slug": setup.slug,
        "name": setup.name,
        "rules": setup.rules,
        "timezone": setup.timezone,
        "status": campaign.status,
        "started": campaign.started,
        "ends": campaign.timers.get("end"),
        "secret_hash": campaign.secret_hash,
        "winners": campaign.winners,
        "armies": [
            {
                "name": army.name,
                "faction": army.faction,
                "team": army.team,
                "retired": army.retired,
                "rank": table[army.name].rank,
                "wins": army.wins,
                "draws": army.draws,
                "losses": army.losses,
                **table[army.name].figures,
            }
            for army in campaign.armies.values()
        ],
        "battles": [
            {
                "id": battle.id,
                "place": battle.place,
                "attacker": battle.attacker,
                "defender": battle.defender,
                "status": battle.status,
                "mission": battle.mission.name,
                "points": battle.points,
                "deadline": battle.deadline,
            }
            for battle in campaign.battles.values()
        ],
    }
    rules.publish(campaign, view)
    plain: dict[str, Any] = msgspec.to_builtins(view)
    return plain
