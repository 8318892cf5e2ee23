"""Building the public state of a campaign."""

from typing import Any

import msgspec

from engine.core.colours import colours_of
from engine.core.outputs.state import PublicArmy, PublicBattle, PublicProposal, PublicState
from engine.core.ruleset import AnyRuleSet
from engine.core.scoring.standings import Standing, standings
from engine.core.state import AnyCampaign, Army, Battle


def public_state(rules: AnyRuleSet, campaign: AnyCampaign) -> dict[str, Any]:
    """As JSON and templates have it."""
    plain: dict[str, Any] = msgspec.to_builtins(typed_public_state(rules, campaign))
    for army in plain["armies"]:
        army |= army.pop("figures")
    return plain


def typed_public_state(rules: AnyRuleSet, campaign: AnyCampaign) -> PublicState:
    setup = campaign.setup
    table = {line.army: line for line in standings(rules, campaign)}
    colours = colours_of(campaign)
    common = PublicState(
        slug=setup.slug,
        name=setup.name,
        rules=setup.rules,
        timezone=setup.timezone,
        status=campaign.status,
        started=campaign.started,
        ends=campaign.timers.get("end"),
        secret_hash=campaign.secret_hash,
        winners=campaign.winners,
        armies=[_army(army, table[army.name], colours[army.name]) for army in campaign.armies.values()],
        battles=[_battle(battle) for battle in campaign.battles.values()],
        offers=[
            PublicProposal(one.id, one.by, one.terms, one.waiting, one.timers["lapse"]) for one in campaign.proposals
        ],
    )
    return rules.publish(campaign, common)


def _army(army: Army, standing: Standing, colour: str) -> PublicArmy:
    return PublicArmy(
        name=army.name,
        faction=army.faction,
        team=army.team,
        retired=army.retired,
        rank=standing.rank,
        wins=army.wins,
        draws=army.draws,
        losses=army.losses,
        to_come=standing.to_come,
        figures=standing.figures,
        colour=colour,
        background=army.background,
    )


def _battle(battle: Battle) -> PublicBattle:
    return PublicBattle(
        id=battle.id,
        place=battle.place,
        attacker=battle.attacker,
        defender=battle.defender,
        status=battle.status,
        mission=battle.mission.name,
        points=battle.points,
        deadline=battle.deadline,
        playing_on=battle.playing_on,
        stand_ins=battle.stand_ins,
        allies=battle.allies,
        challenge=battle.is_challenge,
    )
