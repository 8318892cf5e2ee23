"""What the dice of the hex campaign decide."""

from engine.core.facts import Draw
from engine.core.ids import ArmyName


class StartDraw(Draw, frozen=True, tag="start"):
    army: ArmyName


class InitiativeDraw(Draw, frozen=True, tag="initiative"):
    place: int


class WithdrawalDraw(Draw, frozen=True, tag="withdrawal"):
    army: ArmyName
    place: str


class RefugeDraw(Draw, frozen=True, tag="refuge"):
    army: ArmyName
    place: str


class TenacityDraw(Draw, frozen=True, tag="tenacity"):
    needs: int
    state: str
    battle: int
    army: ArmyName
    unit: str
    points: int
