"""Whether a wait's notices have gone out, the age of identities, and single keys that are revoked."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "notices",
        sa.Column("campaign", sa.Integer(), sa.ForeignKey("campaigns.id"), primary_key=True),
        sa.Column("battle", sa.Integer(), primary_key=True),
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("ticket", sa.Text(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("counts_from", sa.BigInteger(), nullable=False),
        sa.Column("delivered", sa.BigInteger(), nullable=True),
        sa.Column("is_unreachable", sa.Boolean(), nullable=False),
        sa.Column("referees_asked", sa.BigInteger(), nullable=True),
        sa.Column("has_moved", sa.Boolean(), nullable=False),
        sa.Column("needs_review", sa.Boolean(), nullable=False),
    )
    op.create_index("notices_by_ticket", "notices", ["ticket"])
    op.drop_index("outbox_by_status", "outbox")
    op.create_index("outbox_by_status", "outbox", ["status", "attempts", "priority", "id"])

    # Nothing says in what order further addresses were added, so none of them is newer than another.
    op.add_column("identities", sa.Column("position", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE identities SET position = 1 WHERE person NOT IN (handle, channel || ':' || handle)")

    op.add_column("people", sa.Column("key_serial", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "revoked_keys",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
    )
