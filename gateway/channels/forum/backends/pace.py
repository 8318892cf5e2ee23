"""The time as a back end sees it, so that a test need not sit through a forum's waits."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Pace:
    now: Callable[[], float] = time.time  # Unix seconds, since a session outlives its process
    sleep: Callable[[float], None] = time.sleep

    def wait_until(self, moment: float) -> None:
        if (seconds := moment - self.now()) > 0:
            self.sleep(seconds)


REAL_TIME = Pace()
