"""Pages share a process, and so one core, with the mail. However many are asked for, the mail goes first."""

import asyncio
import time
from collections.abc import Callable

from anyio.to_thread import current_default_thread_limiter
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.channels.web.problems import Problem

_THREADS = 4  # each may hold two of the database's fifteen connections
_SHARE_OF_TIME = 0.25
_BURST_SECONDS = 1.0  # of work, before the share applies
_CROWD = 8  # requests that wait; one browser opens six connections
_MAIL_IS_RECENT_SECONDS = 10
_OUT_OF_TURN_SECONDS = 0.003  # reckoned for reading a request and sending its answer
_LONGEST_WAIT_FOR_MAIL = 0.5
_LONGEST_WAIT_FOR_TURN = 30


class Pacing:
    """Middleware. One page is made at a time. What must be drawn has its own queue, so that it holds up no page."""

    def __init__(
        self, app: ASGIApp, seconds_without_mail: Callable[[], float], is_drawn: Callable[[str], bool]
    ) -> None:
        self._app, self._seconds_without_mail, self._is_drawn = app, seconds_without_mail, is_drawn
        self._queues = {False: _Queue(), True: _Queue()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        current_default_thread_limiter().total_tokens = _THREADS
        queue, has_turn = self._queues[self._is_drawn(scope["path"])], True
        await queue.take_turn(self._seconds_without_mail)

        def end_turn() -> None:
            nonlocal has_turn
            if has_turn:
                has_turn = False
                queue.end_turn()

        # Whatever waits for the other end gives up its turn first, so a slow client holds up nobody.
        async def receive_out_of_turn() -> Message:
            end_turn()
            return await receive()

        async def send_out_of_turn(message: Message) -> None:
            end_turn()
            await send(message)

        try:
            await self._app(scope, receive_out_of_turn, send_out_of_turn)
        finally:
            end_turn()


class _Queue:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._began, self._waiting = 0.0, 0
        self._rested_by = 0.0  # when all the work so far will have had its due rest

    async def take_turn(self, seconds_without_mail: Callable[[], float]) -> None:
        self._waiting += 1
        try:
            async with asyncio.timeout(_LONGEST_WAIT_FOR_TURN):
                await self._turn.acquire()
        except TimeoutError:
            raise Problem(503, "busy") from None
        finally:
            self._waiting -= 1
        if self._waiting < _CROWD and seconds_without_mail() > _MAIL_IS_RECENT_SECONDS:
            self._rested_by = 0.0  # there is nobody to leave time for
        await asyncio.sleep(self._rested_by - _BURST_SECONDS / _SHARE_OF_TIME - time.monotonic())
        enough = time.monotonic() + _LONGEST_WAIT_FOR_MAIL
        while seconds_without_mail() == 0 and time.monotonic() < enough:
            await asyncio.sleep(0.01)
        self._began = time.monotonic()

    def end_turn(self) -> None:
        worked = min(time.monotonic() - self._began, _BURST_SECONDS)  # one slow start must not hold up those after it
        self._rested_by = max(self._rested_by, self._began) + (worked + _OUT_OF_TURN_SECONDS) / _SHARE_OF_TIME
        self._turn.release()
