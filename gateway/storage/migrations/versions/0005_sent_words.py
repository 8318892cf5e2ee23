"""Fingerprints of the mail that we sent, and a count of the tries at each mail that came in."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "sent_words",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("fingerprints", sa.LargeBinary(), nullable=False),
    )
    op.create_index("sent_words_by_person", "sent_words", ["person", "id"])
    op.create_index("sent_words_by_message_id", "sent_words", ["message_id"])
    op.add_column("inbox", sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"))
