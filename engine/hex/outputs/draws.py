"""What the dice of the hex campaign decide."""

from engine.core.facts import Draw


class StartDraw(Draw, frozen=True, tag="start"):
    army: str


class InitiativeDraw(Draw, frozen=True, tag="initiative"):
    place: int


class WithdrawalDraw(Draw, frozen=True, tag="withdrawal"):
    army: str
    place: str


class RefugeDraw(Draw, frozen=True, tag="refuge"):
    army: str
    place: str


class TenacityDraw(Draw, frozen=True, tag="tenacity"):
    needs: int
    state: str
    battle: int
    army: str
    unit: str
    points: int
