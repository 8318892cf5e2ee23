"""The campaigns that a waiting message concerns."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("lanes", sa.Text(), nullable=True))
