"""A referee's hand on the running board (H30)."""

from collections.abc import Iterator

from engine.core.battles.selection import check_impartial
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.options import Offer, between, one_of
from engine.core.order_book import UNDER_WAY, Order
from engine.core.orders.armies import active_army
from engine.core.outputs.notices import News
from engine.core.outputs.refusals import TeammatesAtWar
from engine.hex.actions import SetGarrison
from engine.hex.board import board_of, read_hex
from engine.hex.forces import emit_for_report, land, lift
from engine.hex.outputs.rulings import GarrisonEngaged, GarrisonSet, GarrisonUnchanged, NoGarrisonInSpace, WhoseGarrison
from engine.hex.state import Assault, HexCampaign, HexTransition

_MOST_POINTS = 1_000_000


def undecided_assaults(campaign: HexCampaign) -> list[Assault]:
    """Those whose ground has yet to change hands (H21)."""
    game = campaign.game
    if campaign.is_closing or game.step not in ("answers", "battles"):
        return [assault for assault in game.assaults if assault.battle in campaign.battles]
    return [assault for assault in game.assaults if game.step == "answers" or assault.battle]


@Order(
    SetGarrison,
    "referee",
    UNDER_WAY,
    title="set garrison",
    usage="set garrison HEX to POINTS [for ARMY]",
    example="set garrison C2 to 1500 for Rust Host",
    help="Changes the points in a planet hex, or who holds it. With 0, it is left empty.",
    ending="known name",
    telltale="set garrison",
)
def set_garrison(transition: HexTransition, action: SetGarrison) -> None:
    game, board, place = transition.game, board_of(transition.setup), read_hex(action.hex)
    board.check(place, board.planet_hexes)
    if not board.is_planet(place):
        raise Refusal("H30", NoGarrisonInSpace(place))
    holder = game.owner_of(place)
    held, points = game.points_at(holder, place) if holder else 0, action.points
    army = None if points == 0 else active_army(transition, action.army).name if action.army else holder
    if points and army is None:
        raise Refusal("H30", WhoseGarrison(place, points))
    if (army, points) == (holder, held):
        raise Refusal("H30", GarrisonUnchanged(place))
    _check_engaged(transition, place, army, points)
    emit_for_report(transition, GarrisonSet(place, army, points, holder, held))
    transition.refereeing = False
    if holder:
        lift(transition, place, max(held - points, 0) if army == holder else held)
    if army:
        land(transition, army, place, points - game.points_at(army, place))
        bring_back(transition, army)
    players = [transition.campaign.armies[one].player for one in dict.fromkeys((holder, army)) if one]
    transition.notify(players, News())


def _check_engaged(transition: HexTransition, place: str, army: ArmyName | None, points: int) -> None:
    for assault in undecided_assaults(transition.campaign):
        if place not in (assault.source, assault.target):
            continue
        side = assault.attacker if place == assault.source else assault.defender
        least = assault.fielded_by(side) if assault.outcome is None else 1
        if army != side or points < least:
            raise Refusal("H30", GarrisonEngaged(place, side, least))
        if assault.battle in transition.campaign.battles:
            check_impartial(transition, transition.campaign.battles[assault.battle])


def bring_back(transition: HexTransition, army: ArmyName) -> None:
    """An army that is given points is no longer out (H24)."""
    game = transition.game
    if army in game.out:
        game.out.remove(army)
    if army not in game.initiative:
        game.initiative.append(army)


def offer_garrisons(transition: HexTransition) -> Iterator[Offer]:
    game = transition.game
    engaged = {place for one in undecided_assaults(transition.campaign) for place in (one.source, one.target)}
    free = [place for place in board_of(transition.setup).planet_hexes if place not in engaged]
    for army in transition.campaign.active_armies:
        places = one_of("hex", (place for place in free if game.owner_of(place) != army.name))
        points = between("points", 1, _MOST_POINTS, example=1000)
        yield Offer("set garrison {hex} to {points} for {army}", hex=places, points=points, army=army.name)
    for place in (place for place in free if place in game.garrisons):
        held = game.garrisons[place].points
        for least, most in ((0, held - 1), (held + 1, _MOST_POINTS)):
            yield Offer("set garrison {hex} to {points}", hex=place, points=between("points", least, most))


def check_teams(campaign: HexCampaign) -> None:
    for assault in undecided_assaults(campaign):
        if campaign.allied(assault.attacker, assault.defender):
            raise Refusal("C5", TeammatesAtWar(armies=(assault.attacker, assault.defender), place=assault.target))
