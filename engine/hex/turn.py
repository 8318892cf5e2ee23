"""The turn and its steps (H4, H5), and armies coming and going (H2, H24, H25)."""

from statistics import median
from typing import Literal

from msgspec import UNSET, UnsetType

from engine.core.ending import begin_closing
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.outputs.refusals import TooFewArmies
from engine.core.scoring.standings import standings
from engine.core.state import Army
from engine.hex.absence import wait_for_absentees
from engine.hex.actions import Attack, Reinforce, Stand, Withdraw
from engine.hex.answers import carry_out_answers, give_notice
from engine.hex.board import board_of, starting_hexes
from engine.hex.casualties import change_hands
from engine.hex.fleets import make_names_unique
from engine.hex.forces import emit_for_report, launch, lose
from engine.hex.outputs.draws import InitiativeDraw, StartDraw
from engine.hex.outputs.events import CalledOff, TurnBegan, WipedOut
from engine.hex.outputs.notices import (
    AttackNotice,
    CalledOffNotice,
    LapsesNotice,
    ResolvedNotice,
    TurnReport,
    TurnSheet,
)
from engine.hex.outputs.refusals import NoRoom
from engine.hex.readiness import end_early_if_all_in, in_play, is_all_in, is_answered, is_decided, waiting_for
from engine.hex.resolution import FLEET_ORDERS, Resolution
from engine.hex.state import HexCampaign, HexTransition, Lapse, StepName
from engine.hex.views import situation


def check_start(campaign: HexCampaign) -> None:
    if is_decided(campaign):
        raise Refusal("H25", TooFewArmies())


def start(transition: HexTransition) -> None:
    game, armies, free = transition.game, in_play(transition.campaign), starting_hexes(transition.setup)
    points = transition.setup.settings.points_per_hex * len(board_of(transition.setup).planet_hexes)
    for army in armies:
        place = transition.pick(StartDraw(army=army), free)
        free.remove(place)
        launch(transition, army, place, points)
    game.initiative = transition.shuffle(InitiativeDraw, armies)
    _begin_turn(transition)


def admit(transition: HexTransition, army: Army) -> None:
    """A late joiner (H2)."""
    game = transition.game
    if transition.campaign.status == "muster":
        return
    points = [game.points_of(other) for other in in_play(transition.campaign) if game.points_of(other)]
    taken, coast = {fleet.hex for fleet in game.fleets}, board_of(transition.setup).coast()
    free = [name for name in starting_hexes(transition.setup) if name not in taken] or [
        n for n in coast if n not in taken
    ]
    if not free or not points:
        raise Refusal("H2", NoRoom())
    launch(transition, army.name, transition.pick(StartDraw(army=army.name), free), int(median(points)))
    make_names_unique(transition)
    game.initiative.append(army.name)
    if game.step == "orders":
        _send_sheet(transition, army.name)


def retire(transition: HexTransition, army: Army) -> None:
    game = transition.game
    for place in [*game.garrisons_of(army.name), *(fleet.hex for fleet in game.fleets_of(army.name))]:
        if points := game.points_at(army.name, place):
            lose(transition, army.name, place, points, "retired")
    game.fleets = [fleet for fleet in game.fleets if fleet.army != army.name]
    if game.step == "answers":
        for assault in [assault for assault in game.assaults if assault.attacker == army.name]:
            game.assaults.remove(assault)
            emit_for_report(transition, CalledOff(army=army.name, place=assault.target))
            transition.notify(transition.campaign.armies[assault.defender].player, CalledOffNotice(assault=assault))
    end_early_if_all_in(transition)


def on_timer(transition: HexTransition, timer: str) -> None:
    if timer == "nudge":
        if not transition.is_overtaken(transition.campaign.timers.get("step")):
            _remind(transition, reminder=True)
    elif timer == "step" or is_all_in(transition):  # an army may have taken its `ready` back
        _end_step(transition)


def _begin_turn(transition: HexTransition) -> None:
    game = transition.game
    game.turn += 1
    game.assaults, game.chronicle, game.lapses = [], [], []
    transition.emit(TurnBegan(turn=game.turn, initiative=list(game.initiative)))
    _begin_step(transition, "orders", transition.setup.settings.orders_days)


def _begin_step(transition: HexTransition, step: StepName, days: int | None, lapses: list[Lapse] | None = None) -> None:
    """The `battles` step has no days of its own: each battle has its deadline, and a referee can extend it."""
    game = transition.game
    game.step, game.step_entry, game.ready = step, transition.entry.number, []
    if is_all_in(transition):
        _end_step(transition, lapses)  # a step with nothing to wait for is skipped
        return
    if days is not None:
        transition.campaign.timers |= {"step": transition.after(days), "nudge": transition.after(days / 2)}
        wait_for_absentees(transition)
    _remind(transition)
    for army in dict.fromkeys(lapse.army for lapse in lapses or ()):  # the turn report is still days away
        own = [lapse for lapse in lapses or () if lapse.army == army]
        transition.notify(transition.campaign.armies[army].player, LapsesNotice(lapses=own))


def _remind(transition: HexTransition, reminder: Literal[True] | UnsetType = UNSET) -> None:
    if transition.game.step != "answers":
        for army in waiting_for(transition):
            _send_sheet(transition, army, reminder)
        return
    for assault in transition.game.assaults:
        if transition.game.owner_of(assault.target) and not is_answered(transition, assault):
            give_notice(transition, assault, reminder)


def _send_sheet(transition: HexTransition, name: ArmyName, reminder: Literal[True] | UnsetType = UNSET) -> None:
    army = transition.campaign.armies[name]
    transition.notify(army.player, TurnSheet(situation(transition, army), reminder))


def _end_step(transition: HexTransition, lapses: list[Lapse] | None = None) -> None:
    game, settings, lapses = transition.game, transition.setup.settings, lapses or []
    for timer in ("step", "nudge", "all_in"):
        transition.campaign.timers.pop(timer, None)
    resolution = Resolution(transition, transition.campaign.sealed)
    match game.step:
        case "orders":
            game.arrows = []
            resolution.move_fleets()
            resolution.declare_attacks()
            _begin_step(transition, "answers", settings.answers_days, resolution.discard(*FLEET_ORDERS, Attack))
            _tell_what_happened(transition)
        case "answers":
            carry_out_answers(transition, resolution)
            _begin_step(transition, "battles", None, lapses + resolution.discard(Stand, Withdraw))
        case "battles":
            change_hands(transition)
            _begin_step(transition, "reinforce", settings.reinforce_days, lapses)
        case _:
            resolution.reinforce()
            resolution.discard(Reinforce)
            _end_turn(transition)


def _tell_what_happened(transition: HexTransition) -> None:
    """H5: to everyone who does not have it in another notice."""
    kinds = {kind.__struct_config__.tag for kind in (AttackNotice, LapsesNotice, TurnReport)}
    told = {notice.to for notice in transition.entry.notices if notice.kind in kinds}
    transition.notify([person for person in transition.campaign.people if person not in told], ResolvedNotice())


def _end_turn(transition: HexTransition) -> None:
    campaign, game = transition.campaign, transition.game
    for army in in_play(campaign):
        if game.points_of(army) == 0:
            game.out.append(army)
            game.fleets = [fleet for fleet in game.fleets if fleet.army != army]
            emit_for_report(transition, WipedOut(army=army))
    table = standings(transition.rules, campaign)
    for person in campaign.people:
        own = campaign.army_of(person)
        lapses = [lapse for lapse in game.lapses if own and lapse.army == own.name]
        transition.notify(person, TurnReport(turn=game.turn, chronicle=game.chronicle, lapses=lapses, table=table))
    if game.turn >= transition.setup.settings.turns or is_decided(campaign):
        begin_closing(transition)
        return
    first, *rest = game.initiative
    game.initiative = [army for army in (*rest, first) if army in in_play(campaign)]  # H6
    _begin_turn(transition)
