"""The hex campaign, put together."""

from dataclasses import replace

from engine.core.order_book import OrderBook
from engine.core.orders.common import COMMON_ORDERS
from engine.core.orders.renames import rename_force
from engine.core.orders.reports import report
from engine.core.ruleset import RuleSet
from engine.hex import (
    absence,
    amendments,
    answers,
    board,
    casualties,
    corrections,
    lists,
    readiness,
    referee_orders,
    step_orders,
    turn,
    turn_orders,
    views,
)
from engine.hex.forces import first_fleet_name
from engine.hex.late_orders import missed_step
from engine.hex.options import OFFERS
from engine.hex.setup import HexSetup
from engine.hex.state import HexGame

HEX = RuleSet(
    name="hex",
    setup_type=HexSetup,
    game_type=HexGame,
    orders=OrderBook(
        *turn_orders.ORDERS,
        rename_force,
        readiness.ready,
        readiness.unready,
        answers.stand,
        answers.withdraw,
        *COMMON_ORDERS,
        replace(
            report, usage="report [battle N] win, draw or loss [marginal or total] [SCORE]", example="report win total"
        ),
        lists.casualties,
        lists.losses,
        lists.rest_never_came_on,
        *step_orders.ORDERS,
        referee_orders.set_garrison,
    ),
    offers=OFFERS,
    check_teams=referee_orders.check_teams,
    amended=amendments.follow_setup,
    mistakes_in=board.mistakes_in,
    capacity=lambda setup: len(board.starting_hexes(setup)),
    check_start=turn.check_start,
    admit=turn.admit,
    forces=lambda campaign: {fleet.name: fleet.army for fleet in campaign.game.fleets},
    first_force_name=first_fleet_name,
    has_nothing_to_do=readiness.has_nothing_to_do,
    start=turn.start,
    on_timer=turn.on_timer,
    settled=casualties.take_losses,
    corrected=corrections.put_right,
    retire=turn.retire,
    hand_over=readiness.wait_again,
    went_away=lambda transition, _: absence.hold_step(transition),
    report_parts=lambda battle: () if battle.is_challenge else battle.sides,
    sizes=lists.sizes,
    resized=lists.note_size,
    check_drop=readiness.check_drop,
    step=views.step,
    missed_step=missed_step,
    step_timers=("step", "nudge"),
    step_waits_for=readiness.waiting_for,
    scores=views.scores,
    briefing=views.briefing,
    situation=views.situation,
    publish=views.publish,
)
