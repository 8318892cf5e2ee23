"""The orders that every rule set has."""

from engine.core.orders import (
    armies,
    consent,
    corrections,
    games,
    messages,
    phases,
    profiles,
    questions,
    referees,
    renames,
    reports,
    requests,
    rulings,
    scripts,
    sealed,
    settings,
)

COMMON_ORDERS = (
    *reports.ORDERS,
    *games.ORDERS,
    *consent.ORDERS,
    *questions.ORDERS,
    *armies.ORDERS,
    renames.rename_army,
    *profiles.ORDERS,
    *messages.ORDERS,
    *sealed.ORDERS,
    *phases.ORDERS,
    *rulings.ORDERS,
    *referees.ORDERS,
    corrections.correct,
    *settings.ORDERS,
    scripts.schedule,
    *requests.ORDERS,
)
