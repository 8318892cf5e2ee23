"""A battle's result, and what its players have said of it, as a campaign stores them."""

from typing import Any, Literal

from msgspec import Struct

from engine.core.ids import ArmyName

Outcome = Literal["attacker", "draw", "defender"]
HowSettled = Literal["played", "rolled", "forfeit"]
GameScore = tuple[int, int]
"""What each side scored at the table, the attacker first."""


class Claim(Struct, kw_only=True):
    """Something said of a battle, which stands once both armies agree to it."""

    by: ArmyName | None  # None for a referee or a deadline
    entry: int
    agreed: list[ArmyName]

    @property
    def stands(self) -> bool:
        return len(self.agreed) == 2


class Report(Claim, kw_only=True):
    outcome: Outcome
    total: bool = False
    score: GameScore | None = None


class ReportPart(Claim, kw_only=True):
    """A further part of a report that a rule set asks for, such as a casualty list (H19)."""

    content: dict[str, Any]
    is_partial: bool = False  # its sender has been asked for the rest
    changes: dict[str, Any] = {}  # from the one that it replaced, in the rule set's terms


class Dispute(Struct):
    by: ArmyName
    reason: str
    report: Report | None = None  # the disputer's own version (C11)


class Appeal(Struct):
    """A dispute of a settled battle (C45)."""

    by: ArmyName
    reason: str
