"""What every table of fieldpost.toml is made of."""

import re
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

# The database's URL counts, since PostgreSQL's holds a password.
SECRET_KEYS = frozenset(
    {"api_key", "bot_token", "client_secret", "database", "password", "ping_url", "refresh_token", "webhook_url"}
)

Count = Annotated[int, Meta(ge=1)]
Port = Annotated[int, Meta(ge=0, le=65535)]
Text = Annotated[str, Meta(min_length=1)]


def check_url(key: str, url: str | None) -> None:
    if url is not None and not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise ValueError(f"{key} must be a web address that starts with https://.")


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file. Its secrets stay out of logs and tracebacks."""

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return [(key, "***" if key in SECRET_KEYS else value) for key, value in asdict(self).items()]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self.__rich_repr__())})"
