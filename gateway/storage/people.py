"""People and their identities. Until something must be noted of them, neither has a row."""

from sqlalchemy import Connection, Executable, bindparam, delete, insert, select, update

from engine.core.ids import PersonId
from gateway.identity import Contact, Identity, Person
from gateway.storage import members
from gateway.storage.tables import identities, people

_KNOWN = "contacts"  # in `connection.info`, which lasts for one transaction: a mail asks after its sender thrice
_CONTACT = (
    select(people, identities.c.bounces)
    .join(identities)
    .where(identities.c.channel == bindparam("channel"), identities.c.handle == bindparam("handle"))
)


def look_up(connection: Connection, identity: Identity) -> Contact:
    """An identity that has no row is a person of its own, with their first keys."""
    known: dict[Identity, Contact] = connection.info.setdefault(_KNOWN, {})
    if identity not in known:
        known[identity] = _stored(connection, identity) or Contact(identity, Person(PersonId(str(identity))))
    return known[identity]


def _stored(connection: Connection, identity: Identity) -> Contact | None:
    row = connection.execute(_CONTACT, {"channel": identity.channel, "handle": identity.handle}).first()
    if row is None:
        return None
    preferred = Identity.parse(row.preferred) if row.preferred else None
    return Contact(identity, Person(row.person, row.generation, preferred, row.name, row.chose_name), row.bounces)


def person_at(connection: Connection, identity: str) -> PersonId:
    """Whom an address means, or any other identity as it is written."""
    return look_up(connection, Identity.parse(identity)).person.id


def name_of(connection: Connection, person: PersonId) -> str:
    """Empty if we have not learnt it."""
    return look_up(connection, Identity.parse(person)).person.name


def preferred_contact(connection: Connection, person: PersonId) -> Contact:
    first = look_up(connection, Identity.parse(person))
    return look_up(connection, first.person.preferred) if first.person.preferred else first


def identities_of(connection: Connection, person: PersonId) -> list[Identity]:
    rows = connection.execute(select(*identities.c["channel", "handle"]).where(identities.c.person == person))
    return list(dict.fromkeys([Identity.parse(person), *(Identity(*row) for row in rows)]))


def is_in_use(connection: Connection, identity: Identity) -> bool:
    person = look_up(connection, identity).person.id
    return identities_of(connection, person) != [identity] or bool(members.of_person(connection, person))


def add_identity(connection: Connection, person: PersonId, identity: Identity) -> None:
    """The identity must not be in use. What was noted of it as a person of its own is forgotten."""
    _make_rows(connection, Identity.parse(person))
    _change(connection, delete(identities).filter_by(channel=identity.channel, handle=identity.handle))
    _change(connection, delete(people).filter_by(person=str(identity)))
    _insert_identity(connection, person, identity)


def prefer(connection: Connection, identity: Identity) -> None:
    person = _make_rows(connection, identity)
    _change(connection, update(people).filter_by(person=person).values(preferred=str(identity)))


def set_name(connection: Connection, person: PersonId, name: str, *, is_chosen: bool) -> None:
    _make_rows(connection, Identity.parse(person))
    _change(connection, update(people).filter_by(person=person).values(name=name, chose_name=is_chosen))


def revoke_keys(connection: Connection, person: PersonId) -> None:
    _make_rows(connection, Identity.parse(person))
    _change(connection, update(people).filter_by(person=person).values(generation=people.c.generation + 1))


def set_bounces(connection: Connection, identity: Identity, bounces: int) -> None:
    _make_rows(connection, identity)
    row = update(identities).filter_by(channel=identity.channel, handle=identity.handle)
    _change(connection, row.values(bounces=bounces))


def _make_rows(connection: Connection, identity: Identity) -> PersonId:
    if contact := _stored(connection, identity):
        return contact.person.id
    person = PersonId(str(identity))
    _change(connection, insert(people).values(person=person, generation=0))
    _insert_identity(connection, person, identity)
    return person


def _insert_identity(connection: Connection, person: PersonId, identity: Identity) -> None:
    values = {"channel": identity.channel, "handle": identity.handle, "person": person, "bounces": 0}
    _change(connection, insert(identities).values(values))


def _change(connection: Connection, statement: Executable) -> None:
    connection.execute(statement)
    connection.info.pop(_KNOWN, None)
