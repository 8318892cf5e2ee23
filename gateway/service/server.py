"""`serve`: the listener on the event loop, and a thread for each of the other duties."""

import asyncio
import gc
import logging
import math
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Literal

from gateway.app import App
from gateway.channels.mail.intake.reception import MailboxProgress, receive
from gateway.channels.mail.keys import without_keys
from gateway.channels.mail.outgoing.sender import Sender
from gateway.channels.mail.transports.faults import summary
from gateway.channels.mail.transports.listener import start_listener
from gateway.errors import UserError
from gateway.publishing.worker import run_next_job
from gateway.service.daily_backups import keep_daily_backup
from gateway.service.deadlines import fire_due
from gateway.service.housekeeping import do_chores, free_dead_leases
from gateway.service.inbox_worker import LOOK_AGAIN_SECONDS, handle_next, handle_suspects
from gateway.service.memory import give_back_large_blocks
from gateway.service.outages import keep_watch
from gateway.storage import inbox
from gateway.storage.occupancy import is_wanted

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0  # how soon work that another process has stored is noticed
_STREAM_GAP_SECONDS = 0.005  # all that a lone mail waits
_GAP_WITHIN_STREAM_SECONDS = 0.03  # one slow commit is not the end of a stream
_LONGEST_GATHERING_SECONDS = 0.1
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # a batch keeps many states alive at once
_STUCK_SECONDS = 1.0
_CHORE_SECONDS = 15.0
_BOARD_SECONDS = 5.0
_LONGEST_REST_SECONDS = 30.0
_STOP_SECONDS = 10.0


class Service:
    def __init__(self, app: App, monitor: Callable[[], None] | None = None) -> None:
        """`monitor` is called every second or so. Without it, as in the demo, no daily backup is kept either."""
        self._app = app
        self._monitor = monitor
        self._sender = Sender(app)
        self.stopping = threading.Event()
        self.listening = threading.Event()
        self.port: int | None = None
        self._died: str | None = None
        self._stood_aside = self._is_streaming = self._has_mail_in_hand = False
        self._next_look = self._next_chores = self._next_board = self._next_backup = 0.0
        self._board_faults: list[str] = []
        self._step_began: float | None = None  # of the worker
        self._has_orders = False
        self._last_mail = -math.inf

    def run(self) -> Literal["stopped", "stood aside"]:
        """Until `stop`, SIGTERM or Ctrl-C, or a restore. A duty whose thread dies takes the process down with it."""
        gc.freeze()  # or each full collection walks all the modules again
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        give_back_large_blocks()
        asyncio.run(self._serve())
        if self._died:
            raise UserError(f"Stopped, because the {self._died} died. The log above says why; no mail is lost.")
        return "stood aside" if self._stood_aside else "stopped"

    def stop(self, *, to_return: bool = False) -> None:
        self._stood_aside = to_return
        self.stopping.set()
        for wake_up in (self._app.mail_came, self._app.messages_wait, self._app.jobs_wait):
            wake_up.set()

    async def _serve(self) -> None:
        app, smtp = self._app, self._app.settings.smtp
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGINT):
                with suppress(NotImplementedError):  # Windows, where Ctrl-C raises instead
                    asyncio.get_running_loop().add_signal_handler(number, self.stop)
        server = await start_listener(app.settings, partial(receive, app)) if smtp.enabled else None
        threads, site = [], ExitStack()
        try:
            if app.settings.web:
                from gateway.channels.web.site import open_site  # Starlette and uvicorn are only for homes with a site

                site.enter_context(open_site(app, self._seconds_without_mail))
            keep_watch(app, serving=True, starting=True)  # only now: a `serve` that cannot listen is still down
            free_dead_leases(app, starting=True)
            handle_suspects(app)
            if server is not None:
                self.port = server.sockets[0].getsockname()[1]
                log.info("Listening for %s on %s:%d.", smtp.protocol.upper(), smtp.host, self.port)
            threads = [self._start(name, duty) for name, duty in self._duties().items()]
            self.listening.set()
            await asyncio.to_thread(self._wait_for_stop)
        finally:
            self.stop(to_return=self._stood_aside)
            if server is not None:
                server.close()
            await asyncio.to_thread(site.close)
            patience = time.monotonic() + _STOP_SECONDS
            for thread in threads:  # none may outlive the database that it works on, unless the process ends too
                await asyncio.to_thread(thread.join, None if self._stood_aside else max(0, patience - time.monotonic()))
            log.info("Stopped.")

    def _wait_for_stop(self) -> None:
        while not self.stopping.wait(_LOOK_SECONDS):
            self._app.database.check_in_place()
            if is_wanted(self._app.home):
                log.info("Standing aside while the database is replaced.")
                self.stop(to_return=True)

    def _duties(self) -> dict[str, Callable[[], None]]:
        app = self._app
        duties: dict[str, Callable[[], None]] = {
            "worker": partial(self._repeat, self._work_timed, app.mail_came),
            "sender": self._keep_sending,
            "publisher": partial(self._repeat, self._publish, app.jobs_wait),
        }
        if not app.database.is_sqlite:
            duties["spare worker"] = partial(self._repeat, self._relieve_worker, None)
        if self._monitor:
            duties["monitor"] = partial(self._repeat, self._monitor, None)
            duties["backup"] = partial(self._repeat, self._back_up, None)
        if app.settings.forums:
            from gateway.channels.forum.rounds import duties_of_forums

            steps = duties_of_forums(app, self.stopping.is_set)
            duties |= {name: partial(self._repeat, step, None) for name, step in steps.items()}
        if app.settings.imap:
            from gateway.channels.mail.transports.poller import Poller  # imapclient is only for homes with a mailbox

            log.info("Reading the mailbox %s at %s.", app.settings.imap.user, app.settings.imap.host)
            duties["poller"] = partial(Poller(app.settings, app.home, MailboxProgress(app)).run, self.stopping)
        return duties

    def _start(self, name: str, duty: Callable[[], None]) -> threading.Thread:
        def watched() -> None:
            try:
                duty()
            finally:
                if not self.stopping.is_set():
                    self._died = name
                    self.stop()

        thread = threading.Thread(target=watched, name=name, daemon=True)
        thread.start()
        return thread

    def _repeat(self, step: Callable[[], bool | None], wake_up: threading.Event | None) -> None:
        """Take steps while there is work, then wait to be woken. After a fault, rest and begin again."""
        rest = _LOOK_SECONDS
        while not self.stopping.is_set():
            if wake_up is not None:
                wake_up.clear()
            try:
                if not step() and not self.stopping.is_set():
                    (wake_up or self.stopping).wait(_LOOK_SECONDS)
                rest = _LOOK_SECONDS
            except Exception as error:
                name = threading.current_thread().name
                log.error("The %s failed, and tries again in %d s: %s", name, rest, without_keys(summary(error)))
                self.stopping.wait(rest)
                rest = min(rest * 2, _LONGEST_REST_SECONDS)

    def _work_timed(self) -> bool:
        self._step_began = time.monotonic()
        try:
            return self._work()
        finally:
            self._step_began = None

    def _relieve_worker(self) -> bool:
        """While one slow message keeps the worker, the other campaigns go on."""
        began = self._step_began
        if began is None or time.monotonic() - began < _STUCK_SECONDS or not self._work():
            self.stopping.wait(LOOK_AGAIN_SECONDS)
        return True

    def _work(self) -> bool:
        app, now = self._app, time.time()  # the wall clock, which also moves while a laptop sleeps
        if abs(now - self._next_look) >= _LOOK_SECONDS:
            self._next_look = now
            keep_watch(app, serving=True)
            fire_due(app)
        if abs(now - self._next_chores) >= _CHORE_SECONDS:
            self._next_chores = now
            free_dead_leases(app)
            do_chores(app)
        self._has_mail_in_hand = True
        try:
            self._let_mail_gather()
            taken = handle_next(app)
        finally:
            self._has_mail_in_hand = False
        self._is_streaming, self._has_orders = taken > 1, taken > 0
        self._last_mail = time.monotonic() if taken else self._last_mail
        if taken or app.database.is_sqlite or not self._is_mail_waiting():
            return taken > 0
        app.mail_came.wait(LOOK_AGAIN_SECONDS)  # for a lock, whose end nothing announces
        return True

    def _is_mail_waiting(self) -> bool:
        with self._app.database.reading() as connection:
            return inbox.first_due(connection, self._app.clock()) is not None

    def _seconds_without_mail(self) -> float:
        return 0 if self._has_mail_in_hand or self._app.mail_came.is_set() else time.monotonic() - self._last_mail

    def _let_mail_gather(self) -> None:
        """While mail is streaming in, a moment's wait makes one batch of it, which costs far less than each alone."""
        wake_up, enough = self._app.mail_came, time.monotonic() + _LONGEST_GATHERING_SECONDS
        gap = _GAP_WITHIN_STREAM_SECONDS if self._is_streaming else _STREAM_GAP_SECONDS
        while wake_up.wait(gap) and time.monotonic() < enough:
            wake_up.clear()

    def _keep_sending(self) -> None:
        try:
            self._repeat(self._sender.send_batch, self._app.messages_wait)
            self._sender.record_sent()
        finally:
            self._sender.close()

    def _back_up(self) -> None:
        if time.monotonic() >= self._next_backup:
            self._next_backup = time.monotonic() + _CHORE_SECONDS
            keep_daily_backup(self._app)

    def _publish(self) -> bool:
        app = self._app
        if (app.database.is_sqlite or self._has_orders) and self._is_mail_waiting():
            return False  # nothing is drawn while orders wait, unless it is for another's lock
        if run_next_job(app):
            return True
        if app.settings.board.folder and time.monotonic() >= self._next_board:
            from gateway.publishing.board import refresh_board

            faults = refresh_board(app)
            for fault in set(faults) - set(self._board_faults):
                log.error("%s", " ".join(fault.split()))
            self._board_faults = faults
            self._next_board = time.monotonic() + _BOARD_SECONDS
        return False
