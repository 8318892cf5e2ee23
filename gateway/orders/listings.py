"""The orders `players`, `battles` and `stories`."""

from msgspec import Struct

from digests.editions.battles import BattleNote, pending_battles
from digests.editions.contributions import Contribution
from digests.scenes import has_map
from engine.core.colours import colours_of
from engine.core.events import Refusal
from engine.core.facts import Reply
from engine.core.ids import PersonId
from engine.core.orders import requests
from engine.core.state import Army
from gateway.orders import refusals
from gateway.orders.contributions import chronicle_of
from gateway.orders.request import Request, Result
from gateway.storage import people

_MOST_RESULTS = 30


class PlayerLine(Struct):
    """What its reader may not see is empty (C3, C50)."""

    army: Army
    colour: str
    name: str
    address: str


class Players(Reply, frozen=True, tag="players"):
    players: list[PlayerLine]
    referees: list[str]
    own_name: str


class Battles(Reply, frozen=True, tag="battles"):
    pending: list[BattleNote]
    fought: list[BattleNote]  # the latest first
    total: int
    told: list[int]  # those with a write-up or a photo


class Stories(Reply, frozen=True, tag="stories"):
    stories: list[Contribution]
    shown: int  # counted from 1


def list_players(request: Request, _: requests.ListPlayers) -> Result:
    connection, campaign, reader = request.transaction.connection, request.campaign, request.requester.person
    is_referee, public = reader in campaign.setup.referees, people.public_names(connection, campaign)
    battles = chronicle_of(request).battles_of(reader)
    met = {army for note in battles for army in note.armies}
    facing = {army for note in battles if note.ended is None for army in note.armies}
    colours = colours_of(campaign) if has_map(campaign.setup.rules) else {}

    def line(army: Army) -> PlayerLine:
        name = people.name_of(connection, army.player) if is_referee or army.name in met else public.get(army.name, "")
        may_write = army.player != reader and (is_referee or army.name in facing)
        address = people.address_of(connection, army.player) if may_write else ""
        return PlayerLine(army, colours.get(army.name, ""), name, address)

    def name_of_referee(referee: PersonId) -> str:
        name = people.name_of(connection, referee)
        if is_referee:
            return name or people.address_of(connection, referee)
        return name if campaign.setup.show_names and "@" not in name else ""

    referees = list(filter(None, map(name_of_referee, campaign.setup.referees)))
    return Result([Players([*map(line, campaign.armies.values())], referees, people.name_of(connection, reader))])


def list_battles(request: Request, _: requests.ListBattles) -> Result:
    chronicle = chronicle_of(request)
    told = [one.battle for one in chronicle.contributions if one.battle]
    latest = chronicle.fought[::-1][:_MOST_RESULTS]
    return Result([Battles(pending_battles(request.campaign), latest, len(chronicle.fought), told)])


def list_stories(request: Request, action: requests.ListStories) -> Result:
    stories = [one for one in chronicle_of(request).contributions if one.text and (one.title or one.battle)]
    if action.number is not None and not 0 < action.number <= len(stories):
        raise Refusal(None, refusals.NoSuchStory(action.number))
    return Result([Stories(stories, action.number or len(stories))])
