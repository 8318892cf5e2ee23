"""When `tick` last ran, when a rehearsal did, and where the latest gap in the heartbeat began."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for column in ("ticked", "rehearsed", "gap_began"):
        op.add_column("home", sa.Column(column, sa.BigInteger(), nullable=True))
