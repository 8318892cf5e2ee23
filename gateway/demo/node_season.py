"""Four weeks of a node campaign."""

import random
import tomllib
from collections.abc import Callable
from typing import Any

import networkx

from gateway.demo.club import DemoClub
from gateway.demo.players import PLAYER_OF, PLAYERS, REFEREE, Player
from gateway.starters.files import starter_text
from templates.filters import listed

SLUG = "marches"
_STEPS_A_DAY = 2
_STORY = """story The Night the Lamps Went Out
We came over the ridge at dusk and found the town dark. Not one shot was fired.

By morning we knew why they had left it to us.
end"""


def muster(club: DemoClub, say: Callable[[str], None]) -> None:
    club.reply(REFEREE, f"Please invite {listed(player.address for player in PLAYERS)}.")
    for place, player in enumerate(PLAYERS):
        leader, troops, elite = player.units
        roster = f"HQ: {leader}, {250 + 10 * place}\nTroops: {troops}, 20 models, 400\nTroops: {elite}, 10 models, 600"
        club.reply(player.address, player.words(player.voice.joins), "invited")
        club.reply(player.address, f"create force {player.force}\n{roster}\nend")
    say(f"{len(PLAYERS)} players were invited, joined and raised a battleforce.")
    asker = PLAYERS[3]
    club.reply(asker.address, "Ref, half of my Harpooners are still unpainted. Is that all right?")
    club.reply(REFEREE, "Of course it is. Paint them when you can.", "A message from")
    say(f"{asker.name} asked the referee about unpainted models, and had an answer.")
    club.reply(REFEREE, "Everyone is in, so let's start the campaign.", "You are a referee")


def _surface_links() -> "networkx.Graph[str]":
    nodes = tomllib.loads(starter_text(SLUG))["nodes"]
    links: networkx.Graph[str] = networkx.Graph()
    links.add_nodes_from((node["name"], {"start": node.get("kind") == "city"}) for node in nodes)
    links.add_edges_from((node["name"], other) for node in nodes for other in node.get("links", ()))
    links.remove_nodes_from(node["name"] for node in nodes if node.get("kind") == "space")
    return links


def play_week(club: DemoClub, week: int, say: Callable[[str], None]) -> None:
    chance, links = random.Random(week), _surface_links()
    for player in PLAYERS:
        _march(club, links, player)
    club.pass_days(2)
    for place, battle in enumerate(club.state(SLUG)["battles"]):
        _fight(club, battle, chance, say, quarrel=place == 0 and week % 2 == 0)
    if week == 4:
        club.reply(PLAYERS[0].address, _STORY)
    club.pass_days(2)
    for player in chance.sample(PLAYERS, 3):
        _march(club, links, player)
    club.pass_days(3)
    leader = min(club.state(SLUG)["armies"], key=lambda army: army["rank"])
    say(f"Week {week} is over, and the digest has gone out. {leader['name']} leads with {leader['vp']} VP.")


def _march(club: DemoClub, links: "networkx.Graph[str]", player: Player) -> None:
    """Towards the nearest rival; or, once destroyed, back onto the map."""
    state = club.state(SLUG)
    here = next(force["node"] for force in state["forces"] if force["army"] == player.army)
    contested = {battle["place"] for battle in state["battles"]}
    rivals = [f["node"] for f in state["forces"] if f["army"] != player.army and f["node"] in set(links) - contested]
    if here is None:
        cities = [node for node in links if links.nodes[node]["start"] and node not in contested]
        own, free = ([node for node in cities if state["control"][node] == owner] for owner in (player.army, None))
        homes = own or free or cities  # N8
        order = player.words(player.voice.returns, node=homes[0]) if homes else None
    elif here in contested or here not in links or not rivals:  # a beaten force may have fled into space
        order = None
    else:
        route = min((networkx.shortest_path(links, here, there) for there in rivals), key=len)
        order = player.words(player.voice.marches, route=" and then ".join(route[1 : 1 + _STEPS_A_DAY]))
    if order:
        club.reply(player.address, order)


def _fight(
    club: DemoClub, battle: dict[str, Any], chance: random.Random, say: Callable[[str], None], quarrel: bool
) -> None:
    winner, loser = chance.sample([battle["attacker"], battle["defender"]], 2)
    about = f"Battle {battle['id']}"
    victor, beaten = PLAYER_OF[winner], PLAYER_OF[loser]
    claim = "I think I won." if quarrel else victor.words(victor.voice.claims, foe=beaten.name)
    club.reply(victor.address, claim, f"{about}:")
    if quarrel:
        club.reply(beaten.address, "That's not right, we ran out of time on turn 4", f"{about}: please")
        club.reply(REFEREE, "The result stands.", f"{about} needs")
    else:
        club.reply(beaten.address, beaten.words(beaten.voice.agrees), f"{about}: please")
    say(
        f"  {winner} beat {loser} at {battle['place']}"
        + (", after a dispute that the referee settled." if quarrel else ".")
    )


def leave_things_to_do(club: DemoClub) -> None:
    """For whoever plays on in a browser: a force that is free to move, and a dispute to rule on."""
    first, second, third = PLAYERS[:3]
    club.reply(REFEREE, f"campaign {SLUG}\ngive 40 ap to {first.army}")
    club.reply(first.address, f"campaign {SLUG}\ncopy force {first.force} as The Reserve")
    club.reply(second.address, f"campaign {SLUG}\nchallenge {third.army}")
    club.reply(third.address, f"campaign {SLUG}\naccept")
    battle = max(one["id"] for one in club.state(SLUG)["battles"])
    club.reply(second.address, f"report battle {battle} win 40-38", f"Battle {battle}")
    club.reply(third.address, f"dispute battle {battle} we never scored the last turn", f"Battle {battle}")
