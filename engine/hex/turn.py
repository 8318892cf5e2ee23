"""The turn and its steps (H4, H5), and armies coming and going (H2, H24, H25)."""

from statistics import median
from typing import Any

from engine.core.events import Refusal
from engine.core.life.ending import begin_closing
from engine.core.scoring.standings import standings
from engine.core.state import Army
from engine.hex.actions import Attack, Reinforce, Stand, Withdraw
from engine.hex.answers import carry_out_answers, give_notice
from engine.hex.board import board_of, starting_hexes
from engine.hex.casualties import change_hands
from engine.hex.fleets import make_names_unique
from engine.hex.forces import happen, launch, lose
from engine.hex.resolving import FLEET_ORDERS, Resolution
from engine.hex.state import HexCampaign, HexPlay, Lapse, StepName
from engine.hex.views import situation
from engine.hex.waiting import end_early_if_all_in, in_play, is_all_in, is_answered, is_decided, waiting_for


def check_start(campaign: HexCampaign) -> None:
    if is_decided(campaign):
        raise Refusal("H25", "too_few_armies")


def start(play: HexPlay) -> None:
    game, armies, free = play.game, in_play(play.campaign), starting_hexes(play.setup)
    points = play.setup.settings.points_per_hex * len(board_of(play.setup).planet_hexes)
    for army in armies:
        place = play.pick("start", free, army=army)
        free.remove(place)
        launch(play, army, place, points)
    game.initiative = play.shuffle("initiative", armies)
    _begin_turn(play)


def admit(play: HexPlay, army: Army) -> None:
    """A late joiner (H2)."""
    game = play.game
    if play.campaign.status == "muster":
        return
    points = [game.points_of(other) for other in in_play(play.campaign) if game.points_of(other)]
    taken, coast = {fleet.hex for fleet in game.fleets}, board_of(play.setup).coast()
    free = [name for name in starting_hexes(play.setup) if name not in taken] or [n for n in coast if n not in taken]
    if not free or not points:
        raise Refusal("H2", "no_room")
    launch(play, army.name, play.pick("start", free, army=army.name), int(median(points)))
    make_names_unique(play)
    game.initiative.append(army.name)
    if game.step == "orders":
        _send_sheet(play, army.name)


def retire(play: HexPlay, army: Army) -> None:
    game = play.game
    for place in [*game.garrisons_of(army.name), *(fleet.hex for fleet in game.fleets_of(army.name))]:
        if points := game.points_at(army.name, place):
            lose(play, army.name, place, points, "retired")
    game.fleets = [fleet for fleet in game.fleets if fleet.army != army.name]
    if game.step == "answers":
        for assault in [assault for assault in game.assaults if assault.attacker == army.name]:
            game.assaults.remove(assault)
            happen(play, "called_off", army=army.name, place=assault.target)
            play.tell(play.campaign.armies[assault.defender].player, "called_off", assault=assault)
    end_early_if_all_in(play)


def ring(play: HexPlay, timer: str) -> None:
    if timer == "nudge":
        _remind(play, reminder=True)
    elif timer == "step" or is_all_in(play):  # an army may have taken its `ready` back
        _end_step(play)


def _begin_turn(play: HexPlay) -> None:
    game = play.game
    game.turn += 1
    game.assaults, game.chronicle, game.lapses = [], [], []
    play.emit("turn", turn=game.turn, initiative=list(game.initiative))
    _begin_step(play, "orders", play.setup.settings.orders_days)


def _begin_step(play: HexPlay, step: StepName, days: int | None, lapses: list[Lapse] | None = None) -> None:
    """The `battles` step has no days of its own: each battle has its deadline, and a referee can extend it."""
    game = play.game
    game.step, game.step_entry, game.ready = step, play.entry.number, []
    if is_all_in(play):
        _end_step(play, lapses)  # a step with nothing to wait for is skipped
        return
    if days is not None:
        play.campaign.timers |= {"step": play.after(days), "nudge": play.after(days / 2)}
    _remind(play)
    for army in dict.fromkeys(lapse.army for lapse in lapses or ()):  # the turn report is still days away
        own = [lapse for lapse in lapses or () if lapse.army == army]
        play.tell(play.campaign.armies[army].player, "orders_lapsed", lapses=own)


def _remind(play: HexPlay, **facts: object) -> None:
    if play.game.step != "answers":
        for army in waiting_for(play):
            _send_sheet(play, army, **facts)
        return
    for assault in play.game.assaults:
        if play.game.owner_of(assault.target) and not is_answered(play, assault):
            give_notice(play, assault, **facts)


def _send_sheet(play: HexPlay, name: str, **facts: Any) -> None:
    army = play.campaign.armies[name]
    play.tell(army.player, "sheet", **situation(play, army), **facts)


def _end_step(play: HexPlay, lapses: list[Lapse] | None = None) -> None:
    game, settings, lapses = play.game, play.setup.settings, lapses or []
    for timer in ("step", "nudge", "all_in"):
        play.campaign.timers.pop(timer, None)
    resolution = Resolution(play, play.campaign.sealed)
    match game.step:
        case "orders":
            game.arrows = []
            resolution.move_fleets()
            resolution.declare_attacks()
            _begin_step(play, "answers", settings.answers_days, resolution.discard(*FLEET_ORDERS, Attack))
        case "answers":
            carry_out_answers(play, resolution)
            _begin_step(play, "battles", None, lapses + resolution.discard(Stand, Withdraw))
        case "battles":
            change_hands(play)
            _begin_step(play, "reinforce", settings.reinforce_days, lapses)
        case _:
            resolution.reinforce()
            resolution.discard(Reinforce)
            _end_turn(play)


def _end_turn(play: HexPlay) -> None:
    campaign, game = play.campaign, play.game
    for army in in_play(campaign):
        if game.points_of(army) == 0:
            game.out.append(army)
            game.fleets = [fleet for fleet in game.fleets if fleet.army != army]
            happen(play, "out", army=army)
    table = standings(play.rules, campaign)
    for person in campaign.people:
        own = campaign.army_of(person)
        lapses = [lapse for lapse in game.lapses if own and lapse.army == own.name]
        play.tell(person, "turn_report", turn=game.turn, chronicle=game.chronicle, lapses=lapses, table=table)
    if game.turn >= play.setup.settings.turns or is_decided(campaign):
        begin_closing(play)
        return
    first, *rest = game.initiative
    game.initiative = [army for army in (*rest, first) if army in in_play(campaign)]  # H6
    _begin_turn(play)
