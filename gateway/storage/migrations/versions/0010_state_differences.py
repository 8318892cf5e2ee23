"""States leave the journal: the present one for its campaign's row, and earlier ones for a table of differences."""

import zlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from gateway.storage.differences import difference

revision = "0010"
down_revision = "0009"

_PAGE = 100
_BETWEEN_SNAPSHOTS = 256


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("format", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("campaigns", sa.Column("state", sa.LargeBinary(), nullable=True))
    past_states = op.create_table(
        "past_states",
        sa.Column("campaign", sa.Integer(), sa.ForeignKey("campaigns.id"), primary_key=True),
        sa.Column("entry", sa.Integer(), primary_key=True),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.Column("base", sa.Integer(), nullable=True),
        sa.Column("state", sa.LargeBinary(), nullable=False),
    )
    present = "FROM journal WHERE journal.campaign = campaigns.id AND journal.entry = campaigns.entry"
    op.execute(
        f"UPDATE campaigns SET state = (SELECT state {present}), format = coalesce((SELECT format {present}), 1)"
    )
    connection = op.get_bind()
    for id, latest in connection.execute(sa.text("SELECT id, entry FROM campaigns")).all():
        for rows in _differences(connection, id, latest):
            connection.execute(past_states.insert(), rows)
    # On SQLite the table is written afresh, or each row would keep the page that its state filled.
    with op.batch_alter_table(
        "journal", recreate="always" if connection.dialect.name == "sqlite" else "never"
    ) as journal:
        journal.drop_column("state")


def _differences(connection: sa.Connection, id: int, latest: int) -> Iterator[list[dict[str, Any]]]:
    page = sa.text(
        "SELECT entry, format, state FROM journal WHERE campaign = :id AND state IS NOT NULL"
        " AND entry <= :top AND entry > :top - :page ORDER BY entry DESC"
    )
    later_entry, later = latest, None
    for top in range(latest, 0, -_PAGE):
        rows = []
        for entry, format, packed in connection.execute(page, {"id": id, "top": top, "page": _PAGE}).all():
            row, json = {"campaign": id, "entry": entry, "format": format, "base": None, "state": packed}, _json(packed)
            if json and later and entry // _BETWEEN_SNAPSHOTS == later_entry // _BETWEEN_SNAPSHOTS:
                row |= {"base": later_entry, "state": difference(later, json)}
            if entry != latest:
                rows.append(row)
            later_entry, later = entry, json
        if rows:
            yield rows


def _json(packed: bytes) -> bytes | None:
    """A damaged state is moved as it is, and no other depends on it."""
    try:
        return zlib.decompress(packed)
    except (zlib.error, TypeError):
        return None
