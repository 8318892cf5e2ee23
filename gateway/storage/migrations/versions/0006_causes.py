"""Why each journal entry was made. Those from before have no cause, and cannot be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("journal", sa.Column("message", sa.Integer(), nullable=True))
    op.add_column("journal", sa.Column("cause", sa.LargeBinary(), nullable=True))
