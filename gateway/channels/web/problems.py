"""A request that gets a page of explanation instead of what it asked for."""

from typing import Any


class Problem(Exception):
    def __init__(self, status: int, kind: str, **facts: Any) -> None:
        """`kind` is a block of templates/common/web/problems.txt."""
        super().__init__(kind)
        self.status, self.kind, self.facts = status, kind, facts


class Elsewhere(Exception):
    """The browser is sent to another page, by a path such as sign-in."""
