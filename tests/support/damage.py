"""Harm of the kinds that a failing disk does."""

from sqlalchemy import select, update

from gateway.storage import tables


def ruin_column(club, slug, table="journal", column="state"):
    """The database itself is left sound."""
    table, key = ("campaigns", "id") if column == "state" else (table, "campaign")
    table, id = tables.metadata.tables[table], select(tables.campaigns.c.id).filter_by(slug=slug).scalar_subquery()
    with club.app.database.writing() as connection:
        assert connection.execute(update(table).where(table.c[key] == id).values({column: b"\xffruined"})).rowcount


def ruin_page(club, name):
    """The first page of a table or index in a SQLite file."""
    with club.app.database.reading() as connection:
        page = connection.exec_driver_sql("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).scalar_one()
    club.close()
    with (club.home / "fieldpost.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
