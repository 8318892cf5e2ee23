"""Who meets whom in a round. An army paired with None has the bye."""

from itertools import combinations

from engine.core.ids import ArmyName
from engine.tournament.state import TournamentCampaign

Pairing = tuple[ArmyName, ArmyName | None]


def round_robin(campaign: TournamentCampaign) -> list[Pairing] | None:
    """The circle method, or None once the field has changed or teams make it unplayable."""
    game = campaign.game
    if game.has_left_plan:
        return None
    seats: list[ArmyName | None] = [*game.seats, *[None] * (len(game.seats) % 2)]
    turn = (game.round - 1) % (len(seats) - 1)
    circle = [seats[0], *seats[1 + turn :], *seats[1 : 1 + turn]]
    pairs = [_ordered(circle[place], circle[-1 - place]) for place in range(len(circle) // 2)]
    met_as_planned = all(len(game.opponents[army]) + game.byes[army] == game.round - 1 for army in game.seats)
    if not met_as_planned or any(campaign.armies[army].retired or campaign.armies[army].team for army in game.seats):
        return None
    return pairs


def best_matching(campaign: TournamentCampaign, names: list[ArmyName]) -> list[Pairing]:
    """Swiss pairing as a maximum-weight matching. In order of weight: no rematch, a low bye, nearest scores."""
    import networkx  # slow to load, and only tournaments need it

    game = campaign.game
    if len(names) < 2:
        return [(name, None) for name in names]
    vp = {name: campaign.armies[name].vp for name in names}
    lowest = min(vp.values())
    rematch = len(names) * (max(vp.values()) - lowest + 1) ** 2 * 2  # outweighs every gap in scores together
    costs = {
        (one, other): rematch * game.opponents[names[one]].count(names[other])
        + (vp[names[one]] - vp[names[other]]) ** 2
        for one, other in combinations(range(len(names)), 2)
        if not campaign.allied(names[one], names[other])  # C5
    }
    if len(names) % 2:
        fewest = min(game.free_wins(name) for name in names)
        dearest = (
            max(costs.values(), default=0) + 1
        )  # or teams could leave a round with a bye and no battle, never to end
        costs |= {
            (n, len(names)): dearest + (vp[name] - lowest) ** 2
            for n, name in enumerate(names)
            if game.free_wins(name) == fewest
        }
    graph: networkx.Graph[int] = networkx.Graph()
    ceiling = max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((one, other, ceiling - cost) for (one, other), cost in costs.items())
    matching = sorted(sorted(edge) for edge in networkx.max_weight_matching(graph, maxcardinality=True))
    battles = [(names[one], names[other]) for one, other in matching if other < len(names)]
    paired = {name for battle in battles for name in battle}
    return [*battles, *((name, None) for name in names if name not in paired)]


def _ordered(one: ArmyName | None, other: ArmyName | None) -> Pairing:
    first = one or other
    assert first is not None
    return first, other if one else None
