"""Saying what is stuck without sending mail, which may be the very thing that fails."""

import logging
import time

from gateway.admin.findings import Finding
from gateway.admin.health import faults_of, note_tick
from gateway.app import App

log = logging.getLogger(__name__)

_HEALTHY_LOOK_SECONDS = 60.0
_UNHEALTHY_LOOK_SECONDS = 10.0
_REPEAT_SECONDS = 3600.0
_PING_SECONDS = 10.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Monitor:
    """For `serve`, which logs a fault when it appears and then once an hour."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._next_look = 0.0
        self._next_report: dict[str, float] = {}  # by topic

    def look(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        if self._app.is_rehearsal:  # which has no heartbeat
            note_tick(self._app)
        faults = faults_of(self._app)
        self._next_look = now + (_UNHEALTHY_LOOK_SECONDS if faults else _HEALTHY_LOOK_SECONDS)
        if self._next_report and not faults:
            log.info("Nothing is stuck any more.")
        quiet = {topic: until for topic, until in self._next_report.items() if now < until}
        self._next_report = {fault.topic: quiet.get(fault.topic, now + _REPEAT_SECONDS) for fault in faults}
        for fault in faults:
            if fault.topic not in quiet:
                log.warning("%s", as_line(fault))
        if not faults:
            ping(self._app)


def as_line(fault: Finding) -> str:
    return f"FAULT  {fault.topic}: {' '.join(fault.words.split())}"


def ping(app: App) -> None:
    """Tell a service elsewhere that all is well. It raises the alarm when that stops."""
    if (url := app.settings.monitor.ping_url) is None:
        return
    import httpx  # slow to load

    logging.getLogger("httpx").setLevel(logging.WARNING)  # at INFO it logs the address, which is the secret
    try:
        use_proxy = httpx.URL(url).host not in _LOOPBACK
        with httpx.stream("GET", url, timeout=_PING_SECONDS, follow_redirects=True, trust_env=use_proxy) as response:
            why = None if response.is_success else f"it answered {response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        why = type(error).__name__  # its words can quote the address
    if why:
        log.warning("The monitor could not be told that all is well (%s). Check ping_url under [monitor].", why)
