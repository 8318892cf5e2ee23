"""People apart from their identities, and a format number beside every document."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table in ("home", "merits", "holds", "jobs", "forum_posts"):
        op.add_column(table, sa.Column("format", sa.Integer(), nullable=False, server_default="1"))

    addresses = op.get_bind().execute(sa.text("SELECT address, person, generation, bounces FROM people")).all()
    op.drop_table("people")
    people = op.create_table(
        "people",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("preferred", sa.Text(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False, server_default=""),
        sa.Column("chose_name", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    identities = op.create_table(
        "identities",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("handle", sa.Text(), primary_key=True),
        sa.Column("person", sa.Text(), sa.ForeignKey("people.person"), nullable=False),
        sa.Column("bounces", sa.Integer(), nullable=False),
    )
    op.create_index("identities_by_person", "identities", ["person"])

    # All of a person's addresses had one generation. Their first address had no row unless it had needed one.
    generations = {row.person: row.generation for row in addresses}
    owners = {person: (person, 0) for person in generations} | {r.address: (r.person, r.bounces) for r in addresses}
    op.bulk_insert(people, [{"person": person, "generation": number} for person, number in generations.items()])
    op.bulk_insert(
        identities,
        [
            {"channel": "mail", "handle": address, "person": person, "bounces": bounces}
            for address, (person, bounces) in owners.items()
        ],
    )
