"""The hex campaign as a turn sheet, a pairing, the table and the public state show it."""

from typing import Any

from engine.core.orders.sealed import sealed_by
from engine.core.ruleset import Score, Step
from engine.core.state import Army, Battle
from engine.hex.board import board_of
from engine.hex.ground import refuges
from engine.hex.readiness import can_stand, waiting_for
from engine.hex.state import HexCampaign, HexTransition


def situation(transition: HexTransition, army: Army) -> dict[str, Any]:
    board, game = board_of(transition.setup), transition.game
    fleets = [
        {
            "fleet": fleet,
            "reach": [
                n for n in board.within_flight(fleet.hex, transition.setup.settings.fleet_speed) if n != fleet.hex
            ],
            "beside": board.planets_beside(fleet.hex),
        }
        for fleet in game.fleets_of(army.name)
    ]
    garrisons = [
        {"place": name, "points": points, "beside": board.planets_beside(name)}
        for name, points in sorted(game.garrisons_of(army.name).items(), key=lambda held: board.places[held[0]])
    ]
    attacks = [
        {"assault": assault, "refuges": refuges(transition, assault), "can_stand": can_stand(transition, assault)}
        for assault in game.assaults
        if game.step == "answers" and assault.defender == army.name
    ]
    # Whom the `answers` step waits for is not shown: it would tell which sealed answers are in.
    awaited = waiting_for(transition) if game.step in ("orders", "reinforce") else []
    sealed = sealed_by(transition.campaign, army.name)
    return {"fleets": fleets, "garrisons": garrisons, "attacks": attacks, "awaited": awaited, "filed": sealed}


def briefing(campaign: HexCampaign, battle: Battle) -> dict[str, Any]:
    return {"assault": campaign.game.assault_in(battle.id)}


def step(campaign: HexCampaign) -> Step | None:
    return Step(campaign.game.step_entry, campaign.timers.get("step")) if campaign.game.step else None


def scores(campaign: HexCampaign) -> dict[str, Score]:
    """H25."""
    game = campaign.game
    return {
        name: Score({"hexes": len(game.garrisons_of(name)), "points": game.points_of(name)}, game.points_of(name))
        for name in campaign.armies
    }


def publish(campaign: HexCampaign, view: dict[str, Any]) -> None:
    game = campaign.game
    view.update(
        turn=game.turn,
        turns=campaign.setup.settings.turns,
        step=game.step if campaign.status in ("running", "paused") and not campaign.is_closing else None,
        step_ends=campaign.timers.get("step"),
        initiative=game.initiative,
        fleets=game.fleets,
        garrisons=game.garrisons,
    )
    for battle in view["battles"]:
        assault = game.assault_in(battle["id"])
        battle.update(
            base=assault.base, attacker_fields=assault.attacker_fields, defender_fields=assault.defender_fields
        )
