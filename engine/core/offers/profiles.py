"""What an army can change about itself, and add to the story of its battles."""

from collections.abc import Iterator

from engine.core import actions
from engine.core.events import passes
from engine.core.offers.campaign import SOME_TEXT
from engine.core.options import Offer, new_name, one_of
from engine.core.orders.profiles import free_colours
from engine.core.orders.renames import own_forces
from engine.core.ruleset import OfferTable
from engine.core.transition import AnyTransition

WRITE_UP = "write-up battle {battle}\n{lines}\nend"


def _rename_army(transition: AnyTransition) -> Iterator[Offer]:
    yield Offer("rename army to {name}", name=new_name("New Name", transition.campaign.armies))


def _rename_force(transition: AnyTransition) -> Iterator[Offer]:
    name = new_name("Old Guard", transition.rules.forces(transition.campaign))
    yield Offer("rename force {force} to {name}", force=one_of("force", own_forces(transition)), name=name)


def _faction(transition: AnyTransition) -> Iterator[Offer]:
    faction = new_name("Free Company")
    if passes(transition.rules.check_faction, transition, str(faction.example)):
        yield Offer("faction {faction}", faction=faction)


def _write_up(transition: AnyTransition) -> Iterator[Offer]:
    """The gateway adds the battles that are settled."""
    for battle in transition.campaign.battles_of(transition.acting_for.name) if transition.acting_for else ():
        if battle.report is not None:
            yield Offer(WRITE_UP, battle=battle.id, lines=SOME_TEXT)


def _remove_emblem(transition: AnyTransition) -> Iterator[Offer]:
    if transition.acting_for and transition.acting_for.emblem:
        yield Offer("remove emblem")


OFFERS: OfferTable[AnyTransition] = {
    actions.RenameArmy: _rename_army,
    actions.RenameForce: _rename_force,
    actions.ChooseFaction: _faction,
    actions.WriteUp: _write_up,
    actions.RemoveEmblem: _remove_emblem,
    actions.ChooseColour: lambda transition: [
        Offer("colour {colour}", colour=one_of("colour", free_colours(transition)))
    ],
    actions.DescribeArmy: lambda _: [Offer("describe army\n{lines}\nend", lines=SOME_TEXT)],
}
