"""All of setup's pages, on loopback and behind the token."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.middleware import Middleware

from gateway.channels.web.application import application
from gateway.channels.web.guards import Policy
from gateway.channels.web.listener import WebListener
from gateway.setup import (
    campaign_changes,
    campaign_form,
    campaign_text,
    checks,
    entry,
    forums,
    invitations,
    mailbox,
    map_editing,
    maps,
    new_campaign,
    overview,
    running,
)
from gateway.setup.session import Session
from gateway.setup.steps import FAILURES
from templates.wording import Wording

_CAMPAIGN_PAGES = (new_campaign, campaign_form, campaign_text, campaign_changes, maps, map_editing, forums, invitations)
ROUTES = [route for pages in (entry, overview, mailbox, checks, *_CAMPAIGN_PAGES, running) for route in pages.ROUTES]
_LAST_WORK_SECONDS = 5


@contextmanager
def serving_setup(session: Session, port: int = 0) -> Iterator[str]:
    """Gives the address of its pages."""
    session.home.mkdir(parents=True, exist_ok=True)
    policy = Policy(secrets.token_bytes(32), f"fieldpost-setup-{secrets.token_hex(3)}")
    pages = application(ROUTES, policy, Wording(), middleware=[Middleware(entry.TokenGate)])
    pages.state.session = session
    for failure, explain in FAILURES.items():
        pages.add_exception_handler(failure, explain)
    with WebListener(pages, "127.0.0.1", port, "Leave --port off to take any free one.") as listener:
        yield listener.url
    for task in session.tasks.values():
        task.wait(_LAST_WORK_SECONDS)
