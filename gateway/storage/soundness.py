"""Whether a database can still be read."""

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import DatabaseError

from gateway.storage import campaigns, editions, tables
from gateway.storage.campaigns import UnreadableCampaign
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.schema import revision_of


def damage_in(connection: Connection) -> str | None:
    """What is wrong with a SQLite file of any format, if anything is."""
    try:
        if (verdict := connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()) != "ok":
            return str(verdict).splitlines()[-1]
        if revision_of(connection) is None or connection.scalar(select(tables.home.c.id)) is None:
            return "it holds no home"
    except PASSING_FAULTS:
        raise
    except DatabaseError as error:
        return str(error.orig)
    return None


def unreadable_campaigns(connection: Connection) -> list[UnreadableCampaign]:
    """SQLite keeps no checksums, so damage within a value shows only when that is decoded."""
    faults = []
    for row in campaigns.every(connection):
        try:
            with campaigns.naming_faults(row.slug):
                campaigns.load(connection, row.id)
                list(campaigns.records(connection, row.id))
                campaigns.merits_of(connection, row.id)
                editions.every(connection, row.id)
        except UnreadableCampaign as fault:
            faults.append(fault)
    return faults


def has_campaigns(connection: Connection) -> bool:
    return inspect(connection).has_table("campaigns") and connection.scalar(select(tables.campaigns.c.id)) is not None
