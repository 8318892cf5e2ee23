"""People: their addresses, their keys' generation, their bounces, and the campaigns that they are in."""

from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, Executable, bindparam, delete, insert, select, update

from engine.core.state import AnyCampaign
from gateway.channels.mail.keys import Person
from gateway.storage.tables import campaigns, members, people

Role = Literal["player", "referee", "invited", "follower", "muted"]
"""The last two are a person's own choice; the rest mirror the campaign's state, so that it can be found by person."""

_KNOWN = "addresses"  # in `connection.info`, which lasts for one transaction: a mail asks after its sender thrice
_MIRRORED = ("player", "referee", "invited")
_ADDRESS = select(people).where(people.c.address == bindparam("address"))
_MEMBERSHIPS = (
    select(members.c.campaign, campaigns.c.slug, campaigns.c.status, members.c.role)
    .join(campaigns)
    .where(members.c.person == bindparam("person"))
    .order_by(members.c.campaign.desc())
)


class Address(Struct):
    address: str
    person: Person
    bounces: int = 0


class Membership(Struct):
    campaign: int
    slug: str
    status: str
    role: Role


def look_up(connection: Connection, address: str) -> Address:
    """An address that has no row is a person of its own, with their first keys."""
    known: dict[str, Address] = connection.info.setdefault(_KNOWN, {})
    if address not in known:
        row = connection.execute(_ADDRESS, {"address": address}).first()
        person = Person(row.person, row.generation) if row else Person(address)
        known[address] = Address(address, person, row.bounces if row else 0)
    return known[address]


def _change(connection: Connection, statement: Executable) -> None:
    connection.execute(statement)
    connection.info.pop(_KNOWN, None)


def add_address(connection: Connection, person: Person, address: str) -> None:
    _change(connection, delete(people).where(people.c.address == address))
    values = {"address": address, "person": person.address, "generation": person.generation, "bounces": 0}
    _change(connection, insert(people).values(values))


def is_in_use(connection: Connection, address: str) -> bool:
    has_alias = select(people).where(people.c.person == address, people.c.address != address)
    is_alias = look_up(connection, address).person.address != address
    return is_alias or bool(memberships(connection, address) or connection.execute(has_alias).first())


def revoke_keys(connection: Connection, person: str) -> None:
    _make_row(connection, person)
    _change(connection, update(people).where(people.c.person == person).values(generation=people.c.generation + 1))


def set_bounces(connection: Connection, address: str, bounces: int) -> None:
    _make_row(connection, address)
    _change(connection, update(people).where(people.c.address == address).values(bounces=bounces))


def _make_row(connection: Connection, address: str) -> None:
    if connection.execute(_ADDRESS, {"address": address}).first() is None:
        add_address(connection, Person(address), address)


def memberships(connection: Connection, person: str) -> list[Membership]:
    """Newest campaign first."""
    return [Membership(*row) for row in connection.execute(_MEMBERSHIPS, {"person": person})]


def with_role(connection: Connection, campaign: int, role: Role) -> list[str]:
    query = select(members.c.person).where(members.c.campaign == campaign, members.c.role == role)
    return list(connection.scalars(query.order_by(members.c.person)))


def referees_of_live_campaigns(connection: Connection) -> list[str]:
    query = select(members.c.person).join(campaigns).where(members.c.role == "referee", campaigns.c.status != "ended")
    return list(connection.scalars(query.distinct()))


def digest_readers(connection: Connection, id: int, campaign: AnyCampaign) -> list[str]:
    muted = set(with_role(connection, id, "muted"))
    everyone = dict.fromkeys([*campaign.people, *with_role(connection, id, "follower")])
    return [person for person in everyone if person not in muted]


def choose(connection: Connection, person: str, campaign: int, role: Literal["follower", "muted"] | None) -> None:
    mine = (members.c.person == person) & (members.c.campaign == campaign)
    connection.execute(delete(members).where(mine, members.c.role.not_in(_MIRRORED)))
    if role is not None:
        connection.execute(insert(members).values(person=person, campaign=campaign, role=role))


def roles_in(campaign: AnyCampaign) -> set[tuple[str, str]]:
    players = {(army.player, "player") for army in campaign.armies.values()}
    referees = {(referee, "referee") for referee in campaign.setup.referees}
    return players | referees | {(person, "invited") for person in campaign.invited}


def mirror_roles(connection: Connection, id: int, roles: set[tuple[str, str]]) -> None:
    connection.execute(delete(members).where(members.c.campaign == id, members.c.role.in_(_MIRRORED)))
    connection.execute(insert(members), [{"person": person, "campaign": id, "role": role} for person, role in roles])
