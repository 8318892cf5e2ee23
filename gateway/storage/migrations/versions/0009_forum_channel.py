"""What the forum channel keeps: its places, members' names, and messages that wait to be put into posts."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    with op.batch_alter_table("forum_posts") as posts:
        posts.alter_column("campaign", existing_type=sa.Integer(), nullable=True)
        posts.add_column(sa.Column("recipient", sa.Text(), nullable=False, server_default=""))
        posts.add_column(sa.Column("obstacle", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "forum_messages",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("member", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("reference", sa.Text()),
        sa.Column("posted_as", sa.Text()),
        sa.Column("posted", sa.BigInteger()),
        sa.Column("document", sa.LargeBinary(), nullable=False),
        sa.Column("format", sa.Integer(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("forum_messages_by_member", "forum_messages", ["channel", "member", "id"])
    op.create_index("forum_messages_by_reference", "forum_messages", ["reference"])
    op.create_table(
        "forum_members",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("member", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
    )
    op.create_table(
        "forum_states",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("due", sa.BigInteger()),
        sa.Column("leased_by", sa.Text()),
        sa.Column("document", sa.LargeBinary(), nullable=False),
        sa.Column("format", sa.Integer(), nullable=False),
    )
