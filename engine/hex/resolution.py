"""Carrying out sealed orders, in initiative order. One that has become impossible lapses (H6)."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from engine.core.actions import Action, Move
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.orders.sealed import unseal
from engine.core.state import Sealed
from engine.hex import ground
from engine.hex.actions import Attack, ElseAttack, Embark, Land, Reinforce, Split
from engine.hex.fleets import FleetPhase
from engine.hex.state import HexTransition, Lapse

A = TypeVar("A", bound=Action)
FLEET_ORDERS = (Split, Move, Embark, Land)


class Resolution:
    def __init__(self, transition: HexTransition, sealed: list[Sealed]) -> None:
        self._transition = transition
        rank = {army: place for place, army in enumerate(transition.game.initiative)}
        self._orders = [(one, unseal(transition.rules, one)) for one in sorted(sealed, key=lambda one: rank[one.army])]
        self._landing_attacks: dict[ArmyName, Attack] = {}
        self.failures: list[tuple[Sealed, Refusal]] = []

    def of_kind(self, kind: type[A], army: ArmyName | None = None) -> list[tuple[Sealed, A]]:
        return [(one, order) for one, order in self._orders if type(order) is kind and army in (None, one.army)]

    def attempt(self, sealed: Sealed, carry_out: Callable[[], None]) -> bool:
        try:
            carry_out()
        except Refusal as refusal:
            self.failures.append((sealed, refusal))
            return False
        return True

    def each(self, kind: type[A], carry_out: Callable[[ArmyName, A], None]) -> None:
        for sealed, order in self.of_kind(kind):
            self.attempt(sealed, partial(carry_out, sealed.army, order))

    def move_fleets(self) -> None:
        phase = FleetPhase(self._transition)
        self.each(Split, phase.split)
        self.each(Move, phase.move)
        self.each(Embark, phase.embark)
        self.each(Land, phase.land)
        phase.finish()
        self._landing_attacks = phase.landing_attacks

    def declare_attacks(self) -> None:
        """H11: one attack for each army. H14: its `else attack` is tried only if the first cannot be made."""
        for army in self._transition.game.initiative:
            choices = [(one, order, False) for one, order in self.of_kind(Attack, army)]
            if landing := self._landing_attacks.get(army):
                sealed = next(one for one, order in self.of_kind(Land, army) if order.hex == landing.target)
                choices = [(sealed, landing, True)]
            choices += [(one, order, False) for one, order in self.of_kind(ElseAttack, army)]
            for sealed, order, is_landing in choices:
                if self.attempt(sealed, partial(ground.attack, self._transition, army, order, is_landing=is_landing)):
                    break

    def reinforce(self) -> None:
        self.each(Reinforce, partial(ground.reinforce, self._transition))

    def discard(self, *kinds: type[Action]) -> list[Lapse]:
        """Take the orders that have had their moment off the books. Gives those that lapsed."""
        spent = [one for one, order in self._orders if isinstance(order, kinds)]
        self._transition.campaign.sealed = [one for one in self._transition.campaign.sealed if one not in spent]
        lapses = [Lapse(one.army, one.text, why.rule, why.reason, why.facts) for one, why in self.failures]
        self._transition.game.lapses += lapses
        return lapses
