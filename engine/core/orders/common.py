"""The orders that every rule set has."""

from engine.core.battles import reports, rulings
from engine.core.life import phases
from engine.core.orders import armies, messages, questions, referees, requests, sealed

COMMON_ORDERS = (
    *reports.ORDERS,
    *questions.ORDERS,
    *armies.ORDERS,
    *messages.ORDERS,
    *sealed.ORDERS,
    *phases.ORDERS,
    *rulings.ORDERS,
    *referees.ORDERS,
    *requests.ORDERS,
)
