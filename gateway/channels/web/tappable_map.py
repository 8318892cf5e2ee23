"""The map on a player's page, and what a tap on each of its places would order."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from digests.diagram import Diagram, Place, diagram_of
from digests.scenes import scene_of
from engine.core.ids import ArmyName
from engine.core.state import AnyCampaign
from gateway.channels.web.offers import Offers
from gateway.channels.web.order_forms import Choice, choices_of
from gateway.storage import editions
from gateway.storage.database import Database

_ON_THE_MAP = ("move", "deploy", "land", "embark", "attack", "else attack", "reinforce", "withdraw")
_WHAT_MOVES = ("mover", "fleet", "force", "source", "hex")  # the first of these fields that an order has
_WHERE_TO = ("destination", "node", "refuge", "target", "hex")


def diagram_for(offers: Offers) -> Diagram | None:
    scene = scene_of(offers.campaign, (), "")
    if scene is None:
        return None
    return diagram_of(scene, _size_of(offers.app.database, scene.background) if scene.background else None)


@lru_cache(maxsize=16)  # a picture's name is made from its content
def _size_of(database: Database, name: str) -> tuple[int, int] | None:
    from digests.pictures.backdrops import size_of  # Pillow is loaded only when it is needed

    with database.reading() as connection:
        picture = editions.pictures_named(connection, {name: name}).get(name)
    return size_of(picture) if picture else None


def pieces_for(
    offers: Offers, diagram: Diagram, army: ArmyName, label: Callable[[Choice], str]
) -> list[dict[str, Any]]:
    """For the page's script: each of the army's forces, fleets and garrisons, with where it is and can go."""
    numbers = {place.name: number for number, place in enumerate(diagram.places)}
    at = {piece.name: numbers[place.name] for place in diagram.places for piece in place.pieces if piece.army == army}
    at |= {place.name: numbers[place.name] for place in diagram.places if place.garrison and place.owner == army}
    moves: dict[str, list[dict[str, Any]]] = {name: [] for name in at}
    for piece, place, choice in _moves(offers):
        points = next(iter(choice.blanks), None)
        moves.setdefault(piece, []).append(
            {
                "to": numbers[place],
                "order": choice.template,
                "label": label(choice),
                "cost": choice.cost,
                "points": points and [points.least, points.most],
                "hostile": _is_hostile(offers.campaign, army, diagram.places[numbers[place]]),
            }
        )
    return [{"name": name, "at": at.get(name, numbers.get(name)), "moves": own} for name, own in moves.items()]


def _moves(offers: Offers) -> Iterator[tuple[str, str, Choice]]:
    for title in _ON_THE_MAP:
        for option in offers.of(title):
            for choice in choices_of(option):
                facts = choice.facts
                piece, place = (next(facts[key] for key in keys if key in facts) for keys in (_WHAT_MOVES, _WHERE_TO))
                yield str(piece), str(place), choice


def _is_hostile(campaign: AnyCampaign, army: ArmyName, place: Place) -> bool:
    present = [*(piece.army for piece in place.pieces), *([place.owner] if place.garrison and place.owner else ())]
    return any(not campaign.allied(army, ArmyName(other)) for other in present)
