"""What an army can change about itself."""

from collections.abc import Iterator

from engine.core import actions
from engine.core.events import passes
from engine.core.offers.campaign import SOME_TEXT
from engine.core.options import Offer, new_name, one_of
from engine.core.orders.profiles import free_colours
from engine.core.orders.renames import own_forces
from engine.core.ruleset import OfferTable
from engine.core.transition import AnyTransition


def _rename_army(transition: AnyTransition) -> Iterator[Offer]:
    yield Offer("rename army to {name}", name=new_name("New Name", transition.campaign.armies))


def _rename_force(transition: AnyTransition) -> Iterator[Offer]:
    name = new_name("Old Guard", transition.rules.forces(transition.campaign))
    yield Offer("rename force {force} to {name}", force=one_of("force", own_forces(transition)), name=name)


def _faction(transition: AnyTransition) -> Iterator[Offer]:
    faction = new_name("Free Company")
    if passes(transition.rules.check_faction, transition, str(faction.example)):
        yield Offer("faction {faction}", faction=faction)


OFFERS: OfferTable[AnyTransition] = {
    actions.RenameArmy: _rename_army,
    actions.RenameForce: _rename_force,
    actions.ChooseFaction: _faction,
    actions.ChooseColour: lambda transition: [
        Offer("colour {colour}", colour=one_of("colour", free_colours(transition)))
    ],
    actions.DescribeArmy: lambda _: [Offer("describe army\n{lines}\nend", lines=SOME_TEXT)],
}
