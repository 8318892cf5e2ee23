"""Work that talks to a server, done on a thread while a page shows its findings as they come."""

import logging
import threading
from collections.abc import Callable

from gateway.admin.findings import Finding
from gateway.errors import UserError
from parser.toml_files import FileMistake

Report = Callable[[Finding], None]

log = logging.getLogger(__name__)


class Task:
    def __init__(self, work: Callable[[Report], None], topic: str) -> None:
        """It starts at once. An error ends it, as a fault under `topic`."""
        self._findings: list[Finding] = []
        self._thread = threading.Thread(target=self._run, args=(work, topic), name="setup", daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[Report], None], topic: str) -> None:
        try:
            work(self._findings.append)
        except (UserError, FileMistake, OSError) as error:
            self._findings.append(Finding("FAULT", topic, str(error)))
        except Exception as error:  # its own words may hold a password
            log.error("The %s failed with %s.", topic, type(error).__name__)
            self._findings.append(Finding("FAULT", topic, type(error).__name__))

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def progress(self) -> dict[str, object]:
        """For templates/common/setup/progress.html."""
        is_running = self.is_running  # asked first, so that a task that has ended shows all its findings
        findings = list(self._findings)
        return {"is_running": is_running, "findings": findings, "faults": sum(f.verdict == "FAULT" for f in findings)}
