"""The orders that every rule set has."""

from engine.core.orders import armies, messages, phases, questions, referees, reports, requests, rulings, sealed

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
