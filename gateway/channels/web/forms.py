"""Routes that take a form. Each checks its CSRF token, and has limits of size and time."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Message

from gateway.channels.web.guards import check_csrf
from gateway.channels.web.problems import Problem

_SILENT_SECONDS = 30
_SLOWEST_BYTES_A_SECOND = 5000
_MOST_FIELDS = 5000
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic", ".heif")


class Upload(Struct, frozen=True):
    name: str  # as the sender's computer has it, so never use it as a path
    media_type: str
    content: bytes

    @property
    def is_picture(self) -> bool:
        """By its own account. Some browsers know no media type for HEIC."""
        return self.media_type.startswith("image/") or self.name.lower().endswith(_PICTURE_SUFFIXES)


@dataclass
class Form:
    fields: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, list[Upload]] = field(default_factory=dict)

    def get(self, name: str, default: str = "") -> str:
        return self.fields.get(name, [default])[-1].strip()

    def all(self, name: str) -> list[str]:
        return [value.strip() for value in self.fields.get(name, [])]

    def uploads(self, name: str) -> list[Upload]:
        return self.files.get(name, [])


FormHandler = Callable[[Request, Form], Response | Awaitable[Response]]


def form_route(
    path: str,
    handler: FormHandler,
    *,
    most_bytes: int = 256 * 1024,
    most_files: int = 0,
    admit: Callable[[Request], object] | None = None,
) -> Route:
    """A POST. `admit` may raise a Problem before the body is read. A plain `handler` runs on a thread.

    The token is in the field `csrf`, or from a script in the header X-CSRF-Token.
    """

    async def endpoint(request: Request) -> Response:
        if admit:
            await run_in_threadpool(admit, request)
        form = await _read(request, most_bytes, most_files)
        check_csrf(request, request.headers.get("x-csrf-token") or form.get("csrf"))
        answer = await run_in_threadpool(handler, request, form)
        return answer if isinstance(answer, Response) else await answer

    return Route(path, endpoint, methods=["POST"])


async def _read(request: Request, most_bytes: int, most_files: int) -> Form:
    too_large = Problem(413, "too_large", most=most_bytes)
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    size, began = 0, time.monotonic()

    async def receive() -> Message:
        nonlocal size
        earned = began + size / _SLOWEST_BYTES_A_SECOND - time.monotonic()
        message = await asyncio.wait_for(request.receive(), _SILENT_SECONDS + min(0, earned))
        size += len(message.get("body", b""))
        if size > most_bytes:
            raise too_large
        return message

    form = Form()
    try:
        # A file field that was left empty is sent as a file too.
        limited = Request(request.scope, receive)
        async with limited.form(max_files=most_files + 20, max_fields=_MOST_FIELDS, max_part_size=most_bytes) as sent:
            for name, value in sent.multi_items():
                if isinstance(value, str):
                    form.fields.setdefault(name, []).append(value.replace("\r\n", "\n").replace("\0", ""))
                elif content := await value.read():
                    upload = Upload(value.filename or "", value.content_type or "", content)
                    form.files.setdefault(name, []).append(upload)
    except (TimeoutError, ClientDisconnect):
        raise Problem(408, "cut_off") from None
    except (HTTPException, ValueError, LookupError):
        raise Problem(400, "unreadable_form") from None
    if sum(map(len, form.files.values())) > most_files:
        raise Problem(413, "too_many_files", most=most_files)
    return form
