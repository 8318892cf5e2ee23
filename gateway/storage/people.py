"""People and their identities. Until something must be noted of them, neither has a row."""

from collections.abc import Collection
from itertools import count
from typing import Any

from sqlalchemy import Connection, Executable, Row, bindparam, delete, insert, select, update

from engine.core.ids import ArmyName, PersonId
from engine.core.state import AnyCampaign
from gateway.identity import Contact, Identity, Person
from gateway.storage import locks, members
from gateway.storage.tables import identities, people, revoked_keys

_KNOWN = "contacts"  # in `connection.info`, which lasts for one transaction: a mail asks after its sender thrice
_REUSED = "#"  # and a number, in the id of someone whose first identity is another's id. No domain has one
_CONTACTS = select(people, *identities.c["channel", "handle", "bounces", "position"]).join(identities)
_CONTACT = _CONTACTS.where(identities.c.channel == bindparam("channel"), identities.c.handle == bindparam("handle"))
_AMONG = _CONTACTS.where(
    identities.c.channel.in_(bindparam("channels", expanding=True)),
    identities.c.handle.in_(bindparam("handles", expanding=True)),
)
_OF_PERSON = _CONTACTS.where(people.c.person == bindparam("person")).order_by(*identities.c["position", "handle"])


def look_up(connection: Connection, identity: Identity) -> Contact:
    """An identity that has no row is a person of its own, with their first keys."""
    known: dict[Identity, Contact] = connection.info.setdefault(_KNOWN, {})
    if identity not in known:
        row = connection.execute(_CONTACT, {"channel": identity.channel, "handle": identity.handle}).first()
        known[identity] = _contact(row) if row else Contact(identity, Person(PersonId(str(identity))))
    return known[identity]


def look_up_together(connection: Connection, wanted: Collection[Identity]) -> None:
    """In one round trip, so that `look_up` needs none."""
    known: dict[Identity, Contact] = connection.info.setdefault(_KNOWN, {})
    if len(new := set(wanted) - known.keys()) > 1:
        values = {"channels": list({one.channel for one in new}), "handles": [one.handle for one in new]}
        known |= {identity: Contact(identity, Person(PersonId(str(identity)))) for identity in new}
        known |= {contact.identity: contact for contact in map(_contact, connection.execute(_AMONG, values))}


def forget_contacts(connection: Connection) -> None:
    connection.info.pop(_KNOWN, None)


def _contact(row: Row[*tuple[Any, ...]]) -> Contact:
    preferred = Identity.parse(row.preferred) if row.preferred else None
    person = Person(row.person, row.generation, preferred, row.name, row.chose_name, row.key_serial)
    return Contact(Identity(row.channel, row.handle), person, row.bounces, row.position)


def contacts_of(connection: Connection, person: PersonId) -> list[Contact]:
    """Oldest first."""
    stored = [_contact(row) for row in connection.execute(_OF_PERSON, {"person": person})]
    return stored or [look_up(connection, Identity.parse(person))]


def identities_of(connection: Connection, person: PersonId) -> list[Identity]:
    return [contact.identity for contact in contacts_of(connection, person)]


def _oldest_contact(connection: Connection, person: PersonId) -> Contact:
    """For nearly everyone it is the identity that their id names, which is often looked up already."""
    first = look_up(connection, Identity.parse(person))
    is_theirs = first.person.id == person and not first.position and _REUSED not in person
    return first if is_theirs else contacts_of(connection, person)[0]


def preferred_contact(connection: Connection, person: PersonId) -> Contact:
    oldest = _oldest_contact(connection, person)
    return look_up(connection, oldest.person.preferred) if oldest.person.preferred else oldest


def person_at(connection: Connection, identity: str) -> PersonId:
    """Whom an address means, or any other identity as it is written."""
    return look_up(connection, Identity.parse(identity)).person.id


def address_of(connection: Connection, person: PersonId) -> str:
    """Where others can write to them now. Their id is only where they first wrote from."""
    return str(preferred_contact(connection, person).identity)


def name_of(connection: Connection, person: PersonId) -> str:
    """Empty if we have not learnt it."""
    return _oldest_contact(connection, person).person.name


def is_in_use(connection: Connection, identity: Identity) -> bool:
    person = look_up(connection, identity).person.id
    return identities_of(connection, person) != [identity] or bool(members.of_person(connection, person))


def add_identity(connection: Connection, person: PersonId, identity: Identity) -> None:
    """The identity must not be in use. What was noted of it as a person of its own is forgotten."""
    _make_rows(connection, person)
    position, former = contacts_of(connection, person)[-1].position + 1, look_up(connection, identity).person.id
    locks.require(connection, locks.of_people(former))
    _change(connection, delete(identities).filter_by(channel=identity.channel, handle=identity.handle))
    _change(connection, delete(people).filter_by(person=former))
    _insert_identity(connection, person, identity, position)


def absorb(connection: Connection, kept: PersonId, dropped: PersonId) -> None:
    """The identities that move are newer than the others. A chosen name wins over a learnt one."""
    locks.require(connection, locks.of_people(kept, dropped))
    _make_rows(connection, kept)
    own, moving = contacts_of(connection, kept), contacts_of(connection, dropped)
    _change(connection, delete(identities).filter_by(person=dropped))
    _change(connection, delete(people).filter_by(person=dropped))
    for position, contact in enumerate(moving, own[-1].position + 1):
        _insert_identity(connection, kept, contact.identity, position)
    named = max(own[0].person, moving[0].person, key=lambda person: (person.chose_name, bool(person.name)))
    set_name(connection, kept, named.name, is_chosen=named.chose_name)


def remove_identity(connection: Connection, identity: Identity) -> None:
    """It must not be its person's only one. It becomes a stranger's."""
    locks.require(connection, locks.of_people(look_up(connection, identity).person.id))
    _change(connection, delete(identities).filter_by(channel=identity.channel, handle=identity.handle))
    _change(connection, update(people).filter_by(preferred=str(identity)).values(preferred=None))
    if _has_row(connection, str(identity)):  # it is someone's id for good, and with no row it would be them again
        ids = (PersonId(f"{identity}{_REUSED}{number}") for number in count(2))
        _insert_person(connection, next(id for id in ids if not _has_row(connection, id)), identity)


def prefer(connection: Connection, identity: Identity) -> None:
    _change_person(connection, look_up(connection, identity).person.id, preferred=str(identity))


def set_name(connection: Connection, person: PersonId, name: str, *, is_chosen: bool) -> None:
    _change_person(connection, person, name=name, chose_name=is_chosen)


def revoke_keys(connection: Connection, person: PersonId) -> None:
    _change_person(connection, person, generation=people.c.generation + 1)
    connection.execute(delete(revoked_keys).filter_by(person=person))


def vary_keys(connection: Connection, person: PersonId) -> None:
    """No key that they are given from now on is the same as an earlier one."""
    _change_person(connection, person, key_serial=people.c.key_serial + 1)


def revoke_only(connection: Connection, person: PersonId, keys: Collection[str]) -> None:
    """After `vary_keys`. Their other keys stay good."""
    connection.execute(insert(revoked_keys), [{"person": person, "key": key} for key in keys])


def revoked_among(connection: Connection, person: Person, keys: Collection[str]) -> set[str]:
    if not (keys and person.key_serial):
        return set()
    query = select(revoked_keys.c.key).filter_by(person=person.id).where(revoked_keys.c.key.in_(keys))
    return set(connection.scalars(query))


def set_bounces(connection: Connection, identity: Identity, bounces: int) -> None:
    _make_rows(connection, look_up(connection, identity).person.id)
    row = update(identities).filter_by(channel=identity.channel, handle=identity.handle)
    _change(connection, row.values(bounces=bounces))


def _change_person(connection: Connection, person: PersonId, /, **values: object) -> None:
    _make_rows(connection, person)
    _change(connection, update(people).filter_by(person=person).values(**values))


def _has_row(connection: Connection, person: str) -> bool:
    return connection.scalar(select(people.c.person).filter_by(person=person)) is not None


def _make_rows(connection: Connection, person: PersonId) -> None:
    """An id that a rollback has brought back may by now be a further address of someone else's."""
    locks.require(connection, locks.of_people(person))  # every change to a person begins here
    if not _has_row(connection, person) and person_at(connection, person) == person:
        _insert_person(connection, person, Identity.parse(person))


def _insert_person(connection: Connection, person: PersonId, identity: Identity) -> None:
    _change(connection, insert(people).values(person=person, generation=0))
    _insert_identity(connection, person, identity, position=0)


def _insert_identity(connection: Connection, person: PersonId, identity: Identity, position: int) -> None:
    values = {"channel": identity.channel, "handle": identity.handle, "person": person, "bounces": 0}
    _change(connection, insert(identities).values(position=position, **values))


def _change(connection: Connection, statement: Executable) -> None:
    connection.execute(statement)
    forget_contacts(connection)


def every_name(connection: Connection) -> list[tuple[str, str]]:
    query = select(people.c.person, people.c.name).where(people.c.name != "").order_by(people.c.person)
    return [(person, name) for person, name in connection.execute(query)]


def public_names(connection: Connection, campaign: AnyCampaign) -> dict[ArmyName, str]:
    """Of its players, if it shows them (C50). A name on a mail may be an address, which is never shown (C3)."""
    armies = campaign.armies.values() if campaign.setup.show_names else ()
    return {army.name: name for army in armies if (name := name_of(connection, army.player)) and "@" not in name}
