"""What the board's pages have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from templates.escaping import printable
from templates.wording import Wording


class SiteLink(Struct, frozen=True):
    """One that a live site adds to the head of each page."""

    label: str
    href: str


@dataclass(frozen=True)
class Page:
    """It is worded only when it is wanted."""

    template: str
    context: Callable[[], Mapping[str, Any]]
    source: object = None  # all that it shows, for a page that outlasts most changes to its campaign


@dataclass(frozen=True)
class Site:
    club: str
    url: str | None
    post_limits: Mapping[str, int]
    wording: Wording

    def render(self, page: Page, links: Sequence[SiteLink] = ()) -> str:
        context = {**page.context(), "club": self.club, "site_links": links}
        return printable(self.wording.render(f"board/{page.template}", context))
