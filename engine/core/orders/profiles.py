"""An army's faction, background and colour (C52, C53)."""

from engine.core.actions import ChooseColour, ChooseFaction, DescribeArmy
from engine.core.colours import colour_names, colour_places, nearest_colour
from engine.core.events import Refusal
from engine.core.names import fold
from engine.core.order_book import ALWAYS, UNTIL_ENDED, Order
from engine.core.orders.messages import text_of
from engine.core.outputs.identity import (
    ArmyDescribed,
    ColourChosen,
    ColourExchanged,
    ColourTaken,
    FactionChosen,
    NearestColour,
    UnknownColour,
)
from engine.core.outputs.notices import News
from engine.core.state import Army
from engine.core.transition import AnyTransition


@Order(
    ChooseFaction,
    "player",
    UNTIL_ENDED,
    title="faction",
    usage="faction FACTION",
    example="faction Rustkin",
    help="Says what your army plays. After the start, only a referee can change one that has rules of its own.",
    ending="new name",
    may_be_prose=True,
)
def choose_faction(transition: AnyTransition, action: ChooseFaction) -> None:
    faction = transition.validate_new_name(action.faction, [], "faction")
    transition.rules.check_faction(transition, faction)
    transition.army.faction = faction
    transition.emit(FactionChosen(army=transition.army.name, faction=faction))


@Order(
    DescribeArmy,
    "player",
    ALWAYS,
    title="describe army",
    usage="describe army … end",
    example="describe army\nThey walked out of the foundry and never went back.\nend",
    help="Gives your army its background text, for the board and `players`.",
    everyday=False,
    block="prose",
)
def describe_army(transition: AnyTransition, action: DescribeArmy) -> None:
    transition.army.background = text_of(action)
    transition.emit(ArmyDescribed(army=transition.army.name))


@Order(
    ChooseColour,
    "player",
    ALWAYS,
    title="colour",
    usage="colour COLOUR",
    example="colour purple",
    help="Chooses your army's colour on the map, unless another army has chosen it.",
    may_be_prose=True,
)
def choose_colour(transition: AnyTransition, action: ChooseColour) -> None:
    campaign, army = transition.campaign, transition.army
    colour = nearest_colour(campaign, action.colour)
    if colour is None:
        raise Refusal("C53", UnknownColour(wanted=action.colour, free=free_colours(transition)))
    if chooser := _choosers(transition).get(colour):
        raise Refusal("C53", ColourTaken(colour=colour, army=chooser.name, free=free_colours(transition)))
    transition.emit(ColourChosen(army=army.name, colour=colour))
    if fold(action.colour) != colour:
        transition.reply(NearestColour(typed=action.colour, colour=colour))
    names, places = colour_names(campaign), colour_places(campaign)
    for other in campaign.armies.values():
        other.colour = places[other.name]
        if other is not army and names[other.colour] == colour:
            other.colour, other.chose_colour = places[army.name], False
            event = transition.emit(ColourExchanged(army=other.name, colour=names[other.colour], other=army.name))
            transition.notify([] if other.retired else other.player, News(events=[event]))
    army.colour, army.chose_colour = names.index(colour), True


def free_colours(transition: AnyTransition) -> list[str]:
    chosen = _choosers(transition)
    return [name for name in colour_names(transition.campaign) if name not in chosen]


def _choosers(transition: AnyTransition) -> dict[str, Army]:
    """The other armies that have chosen a colour, by that colour."""
    names, others = colour_names(transition.campaign), transition.campaign.active_armies
    return {names[army.colour or 0]: army for army in others if army.chose_colour and army.name != transition.army.name}


ORDERS = (choose_faction, describe_army, choose_colour)
