"""Who is in which campaign, and in what role."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, insert, select

from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from gateway.storage.tables import campaigns, members

Role = Literal["player", "referee", "invited", "follower", "muted"]
"""The last two are a person's own choice; the rest mirror the campaign's state, so that it can be found by person."""

MIRRORED = ("player", "referee", "invited")
_TAKING_PART = "taking part"  # in `connection.info`, which lasts for one transaction
_MEMBERSHIPS = (
    select(members.c.campaign, campaigns.c.slug, campaigns.c.status, members.c.role)
    .join(campaigns)
    .where(members.c.person == bindparam("person"))
    .order_by(members.c.campaign.desc())
)
_WHO_TAKES_PART = select(members.c.person).where(
    members.c.person.in_(bindparam("people", expanding=True)), members.c.role.in_(MIRRORED)
)


class Membership(Struct):
    campaign: int
    slug: str
    status: str
    role: Role


def of_person(connection: Connection, person: PersonId) -> list[Membership]:
    """Newest campaign first."""
    return [Membership(*row) for row in connection.execute(_MEMBERSHIPS, {"person": person})]


def with_role(connection: Connection, campaign: int, role: Role) -> list[PersonId]:
    query = select(members.c.person).where(members.c.campaign == campaign, members.c.role == role)
    return list(connection.scalars(query.order_by(members.c.person)))


def referees_of_live_campaigns(connection: Connection) -> list[PersonId]:
    query = select(members.c.person).join(campaigns).where(members.c.role == "referee", campaigns.c.status != "ended")
    return list(connection.scalars(query.distinct()))


def digest_readers(connection: Connection, id: int, campaign: AnyCampaign) -> list[PersonId]:
    muted = set(with_role(connection, id, "muted"))
    everyone = dict.fromkeys([*campaign.people, *with_role(connection, id, "follower")])
    return [person for person in everyone if person not in muted]


def choose(connection: Connection, person: PersonId, campaign: int, role: Literal["follower", "muted"] | None) -> None:
    mine = (members.c.person == person) & (members.c.campaign == campaign)
    connection.execute(delete(members).where(mine, members.c.role.not_in(MIRRORED)))
    if role is not None:
        connection.execute(insert(members).values(person=person, campaign=campaign, role=role))


def move_choices(connection: Connection, old: PersonId, new: PersonId) -> None:
    """Where both have chosen, the choice of the one who stays holds."""
    chosen = {member.campaign for member in of_person(connection, new) if member.role not in MIRRORED}
    for member in of_person(connection, old):
        if member.role == "follower" or member.role == "muted":
            choose(connection, old, member.campaign, None)
            if member.campaign not in chosen:
                choose(connection, new, member.campaign, member.role)


def roles_in(campaign: AnyCampaign) -> set[tuple[str, str]]:
    players = {(army.player, "player") for army in campaign.armies.values()}
    referees = {(referee, "referee") for referee in campaign.setup.referees}
    return players | referees | {(person, "invited") for person in campaign.invited}


def mirror_roles(connection: Connection, id: int, roles: set[tuple[str, str]]) -> None:
    connection.execute(delete(members).where(members.c.campaign == id, members.c.role.in_(MIRRORED)))
    connection.execute(insert(members), [{"person": person, "campaign": id, "role": role} for person, role in roles])
    connection.info.pop(_TAKING_PART, None)


def takes_part(connection: Connection, person: PersonId) -> bool:
    """Anyone can make themselves a follower, so that does not count."""
    known: dict[PersonId, bool] = connection.info.setdefault(_TAKING_PART, {})
    if person not in known:
        known[person] = any(member.role in MIRRORED for member in of_person(connection, person))
    return known[person]


def ask_who_takes_part(connection: Connection, people: Collection[PersonId]) -> None:
    """In one round trip, so that `takes_part` needs none."""
    if len(people) > 1:
        found = set(connection.scalars(_WHO_TAKES_PART, {"people": list(people)}))
        connection.info[_TAKING_PART] = {person: person in found for person in people}
