"""What the stories of corrected battles share."""

from sqlalchemy import delete

from gateway.storage import tables


def forget_states(club):
    """As the host's pruning does, after 60 days."""
    with club.app.database.writing() as connection:
        connection.execute(delete(tables.past_states))


def mend(club, confirmation):
    orders = [
        line.strip("«»") for line in confirmation.splitlines() if line.startswith(("«hand", "«place", "«set", "«award"))
    ]
    assert orders, confirmation
    club.does("ref", "\n".join(orders))
