"""The orders that every rule set has."""

from engine.core.orders import (
    armies,
    messages,
    phases,
    questions,
    referees,
    reports,
    requests,
    rulings,
    scripts,
    sealed,
    settings,
)

COMMON_ORDERS = (
    *reports.ORDERS,
    *questions.ORDERS,
    *armies.ORDERS,
    *messages.ORDERS,
    *sealed.ORDERS,
    *phases.ORDERS,
    *rulings.ORDERS,
    *referees.ORDERS,
    *settings.ORDERS,
    scripts.schedule,
    *requests.ORDERS,
)
