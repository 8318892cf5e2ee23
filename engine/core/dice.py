"""Dice that anyone can check once the campaign's secret is out (C19)."""

import hashlib
import hmac
from collections.abc import Callable

Dice = Callable[[int, int, int], int]
"""(journal entry, index of the draw in that entry, sides) to a number from 1 to sides."""


def dice_from(secret: str) -> Dice:
    def roll(entry: int, index: int, sides: int) -> int:
        digest = hmac.digest(secret.encode(), f"{entry}:{index}".encode(), "sha256")
        return int.from_bytes(digest) % sides + 1  # the bias of 256 bits modulo a die is beyond measuring

    return roll


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
