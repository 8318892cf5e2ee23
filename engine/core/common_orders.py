"""The orders that every rule set has."""

from engine.core import armies, lifecycle, messages, questions, referees, requests, sealed
from engine.core.battles import reports, rulings

COMMON_ORDERS = (
    *reports.ORDERS,
    *questions.ORDERS,
    *armies.ORDERS,
    *messages.ORDERS,
    *sealed.ORDERS,
    *lifecycle.ORDERS,
    *rulings.ORDERS,
    *referees.ORDERS,
    *requests.ORDERS,
)
