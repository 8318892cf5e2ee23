"""Creating the campaign, and inviting the people whose addresses were pasted."""

import secrets
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from engine.core.orders.referees import MOST_INVITED_AT_ONCE
from engine.rulesets import RULE_SETS
from gateway.admin import queue
from gateway.admin.findings import Finding
from gateway.app import App
from gateway.channels.mail.keys import without_keys
from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.errors import UserError
from gateway.service.host_files import create_from_file
from gateway.service.rounds import order_at_console, send_everything
from gateway.setup.campaign_changes import differs
from gateway.setup.campaign_files import created_from, file_of
from gateway.setup.checks import for_these_pages
from gateway.setup.session import say, session_of
from gateway.setup.settings_file import has_settings
from gateway.setup.steps import action, step_page
from gateway.setup.tasks import Report, Task
from gateway.storage import campaigns, people
from parser.address_lists import read_addresses


def _page(request: Request, template: str, **facts: Any) -> Response:
    session, file = session_of(request), file_of(request)
    if not has_settings(session.home):
        return redirect(request, "mailbox")
    created = created_from(session, file)
    mistakes = [] if created else file.mistakes()
    setup = created.setup if created else None if mistakes else file.read()
    with session.app() as app, app.database.reading() as connection:
        settings = app.settings
        invited = [people.address_of(connection, person) for person in (created.invited if created else ())]
        playing = [people.address_of(connection, army.player) for army in (created.active_armies if created else ())]
    facts |= {
        "setup": setup,
        "mistakes": mistakes,
        "is_created": created is not None,
        "differs": created is not None and created.status != "ended" and differs(session, file),
        "invited": invited,
        "playing": playing,
        "places": setup and RULE_SETS[setup.rules].capacity(setup),
        "settings": settings,
        "once": secrets.token_hex(8),
    }
    return step_page(request, "invite", template, 200, file, **facts)


def _review(request: Request, form: Form) -> Response:
    """Mail cannot be taken back, so the list is shown first as it was understood."""
    found = read_addresses(form.get("people"))
    return _page(request, "invite_review.html", typed=form.get("people"), found=found)


def _send(request: Request, form: Form) -> Response:
    session, file = session_of(request), file_of(request)
    name = f"{file.url}/sent/{form.get('once') if form.get('once').isalnum() else 'once'}"
    addresses = read_addresses("\n".join(form.all("address"))).addresses

    def work(report: Report) -> None:
        with session.app() as app:
            with session.lock:
                if is_new := created_from(session, file) is None:
                    report(Finding("ok", create_from_file(app, file.path).name, say(request, "created")))
            referees = _referees_of(app, file.slug)
            _invite(app, file.slug, referees[0], addresses)
            send_everything(app)
            _report_mail(request, app, [*(referees if is_new else ()), *addresses], report)

    if name not in session.tasks:  # a form that is sent twice acts once
        session.tasks[name] = Task(work, "invitations")
    return redirect(request, name)


def _referees_of(app: App, slug: str) -> list[str]:
    with app.database.reading() as connection:
        _, campaign = campaigns.load(connection, campaigns.named(connection, slug).id)
        return [people.address_of(connection, person) for person in campaign.setup.referees]


def _invite(app: App, slug: str, referee: str, addresses: list[str]) -> None:
    """As the first referee's own order, so it is journalled and confirmed like any other."""
    batches = (addresses[n : n + MOST_INVITED_AT_ONCE] for n in range(0, len(addresses), MOST_INVITED_AT_ONCE))
    for batch in batches:
        receipt, confirmation = order_at_console(app, referee, slug, f"invite {', '.join(batch)}")
        if receipt.failed or not receipt.lines:
            send_everything(app)
            raise UserError(without_keys(confirmation))


def _report_mail(request: Request, app: App, recipients: list[str], report: Report) -> None:
    with app.database.reading() as connection:
        unsent = {item.who: item for item in queue.stuck(connection, app.clock()) if item.kind == "unsent"}
    for address in (one for one in dict.fromkeys(recipients) if app.settings.address and "@" in one):
        if (item := unsent.get(address)) is None:
            report(Finding("ok", address, say(request, "sent" if app.settings.outbound else "written")))
        elif (why := item.note.partition(": ")[2]) and not item.is_in_hand:
            words = say(
                request, "not_sent", why=for_these_pages(request, without_keys(why)), is_retried=item.until is not None
            )
            report(Finding("FAULT", address, words))
        else:
            report(Finding("note", address, say(request, "queued")))


def _sent(request: Request) -> Response:
    file = file_of(request)
    task = session_of(request).tasks.get(f"{file.url}/sent/{request.path_params['once']}")
    if task is None:
        return redirect(request, f"{file.url}/invite")
    return _page(request, "invite_sent.html", **task.progress())


ROUTES = [
    Route("/campaigns/{file}/invite", lambda request: _page(request, "invite_form.html")),
    action("/campaigns/{file}/invite", _review),
    action("/campaigns/{file}/sent", _send),
    Route("/campaigns/{file}/sent/{once}", _sent),
]
