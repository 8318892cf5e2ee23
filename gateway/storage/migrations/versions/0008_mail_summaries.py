"""What was typed in each mail that came in, as hashes."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("summary", sa.LargeBinary(), nullable=True))
