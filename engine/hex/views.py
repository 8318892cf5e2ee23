"""The hex campaign as a turn sheet, a pairing, the table and the public state show it."""

from msgspec.structs import asdict, replace

from engine.core.ids import ArmyName
from engine.core.orders.sealed import sealed_by
from engine.core.outputs.state import PublicBattle, PublicState
from engine.core.ruleset import Score, Step
from engine.core.state import Army, Battle
from engine.hex.board import board_of
from engine.hex.ground import refuges, refuges_in
from engine.hex.late_orders import step_number
from engine.hex.outputs.state import (
    AnswerChoices,
    FleetChoices,
    GarrisonChoices,
    HexBriefing,
    HexSituation,
    PublicHexBattle,
    PublicHexState,
)
from engine.hex.readiness import can_stand, waiting_for
from engine.hex.state import HexCampaign, HexTransition


def situation(transition: HexTransition, army: Army) -> HexSituation:
    board, game = board_of(transition.setup), transition.game
    fleets: list[FleetChoices] = [
        {
            "fleet": fleet,
            "reach": [
                n for n in board.within_flight(fleet.hex, transition.setup.settings.fleet_speed) if n != fleet.hex
            ],
            "beside": board.planets_beside(fleet.hex),
        }
        for fleet in game.fleets_of(army.name)
    ]
    garrisons: list[GarrisonChoices] = [
        {"place": name, "points": points, "beside": board.planets_beside(name)}
        for name, points in sorted(game.garrisons_of(army.name).items(), key=lambda held: board.places[held[0]])
    ]
    attacks: list[AnswerChoices] = [
        {"assault": assault, "refuges": refuges(transition, assault), "can_stand": can_stand(transition, assault)}
        for assault in game.assaults
        if game.step == "answers" and assault.defender == army.name
    ]
    # Whom the `answers` step waits for is not shown: it would tell which sealed answers are in.
    awaited = waiting_for(transition) if game.step in ("orders", "reinforce") else []
    sealed = sealed_by(transition.campaign, army.name)
    return {"fleets": fleets, "garrisons": garrisons, "attacks": attacks, "awaited": awaited, "filed": sealed}


def briefing(campaign: HexCampaign, battle: Battle) -> HexBriefing:
    """H21: where the defender would fall back to."""
    game, assault = campaign.game, campaign.game.assault_in(battle.id)
    ways_out = refuges_in(campaign, assault)
    rivals = [
        one for one in game.assaults if one.defender != assault.defender and game.owner_of(one.target) == one.defender
    ]
    wanted = {name for other in rivals for name in refuges_in(campaign, other)}
    return {"assault": assault, "refuges": ways_out, "may_be_cut_off": set(ways_out) <= wanted}


def step(campaign: HexCampaign) -> Step | None:
    game = campaign.game
    return Step(game.step_entry, campaign.timers.get("step"), step_number(game.turn, game.step)) if game.step else None


def scores(campaign: HexCampaign) -> dict[ArmyName, Score]:
    """H25."""
    game = campaign.game
    return {
        name: Score({"hexes": len(game.garrisons_of(name)), "points": game.points_of(name)}, (game.points_of(name),))
        for name in campaign.armies
    }


def publish(campaign: HexCampaign, common: PublicState) -> PublicHexState:
    game = campaign.game
    battles = [_with_sizes(campaign, battle) for battle in common.battles]
    return PublicHexState(
        **asdict(replace(common, battles=battles)),
        turn=game.turn,
        turns=campaign.setup.settings.turns,
        step=game.step if campaign.status in ("running", "paused") and not campaign.is_closing else None,
        step_ends=campaign.timers.get("step"),
        initiative=game.initiative,
        fleets=game.fleets,
        garrisons=game.garrisons,
    )


def _with_sizes(campaign: HexCampaign, battle: PublicBattle) -> PublicHexBattle:
    attacker, defender = (
        battle.points if battle.challenge else campaign.game.assault_in(battle.id).fielded_by(army)
        for army in (battle.attacker, battle.defender)
    )
    return PublicHexBattle(
        **asdict(battle),
        base=battle.points,
        attacker_fields=attacker,
        defender_fields=defender,
        fielded={battle.attacker: attacker, battle.defender: defender},
    )
