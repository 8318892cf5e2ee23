"""A reply belongs to the step that it answers (H29)."""

from collections.abc import Mapping
from typing import get_args

from engine.core.actions import Action, DropAllOrders, DropOrder
from engine.hex.actions import Attack, CloseStep, ExtendTurn, Ready, Reinforce, Stand, Unready, Withdraw
from engine.hex.resolution import FLEET_ORDERS
from engine.hex.state import HexCampaign, StepName

_STEPS: tuple[StepName, ...] = get_args(StepName)
_FOR_ONE_STEP = (Ready, Unready, CloseStep, ExtendTurn)
_FOR_ONE_TURN = (*FLEET_ORDERS, Attack, Reinforce, Stand, Withdraw, DropOrder, DropAllOrders)


def step_number(turn: int, step: StepName) -> int:
    return turn * len(_STEPS) + _STEPS.index(step)


def missed_step(campaign: HexCampaign, number: int, action: Action) -> Mapping[str, object] | None:
    game, (turn, place) = campaign.game, divmod(number, len(_STEPS))
    step = _STEPS[place]
    if turn != game.turn:
        is_late = isinstance(action, _FOR_ONE_STEP + _FOR_ONE_TURN)
    elif isinstance(action, Ready | Unready):  # after the orders step, they can only mean the reinforce step
        is_late = step == "orders" != game.step
    else:
        is_late = isinstance(action, _FOR_ONE_STEP) and step != game.step
    return {"turn": turn, "step": step} if is_late else None
