"""Taking a form that gives orders, and leading its sender to the answer."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from gateway.channels.web import access, submissions
from gateway.channels.web.forms import Form
from gateway.channels.web.order_forms import order_in
from gateway.channels.web.pages import page, redirect
from gateway.channels.web.problems import Problem
from gateway.channels.web.submissions import Submission
from gateway.identity import Contact
from gateway.storage import campaigns, members

_NUMBER = re.compile(r"[0-9]{1,9}")


def admit_uploader(request: Request) -> None:
    contact = access.signed_in(request)
    with access.app_of(request).database.reading() as connection:
        if not members.takes_part(connection, contact.person.id):
            raise Problem(403, "players_only")


async def take_order(request: Request, form: Form) -> Response:
    contact, ticket = await run_in_threadpool(_store, request, form)
    await submissions.wait_for_answer(access.app_of(request), contact.person.id, ticket)
    return await run_in_threadpool(_lead_to_answer, request, form, contact, ticket)


def _store(request: Request, form: Form) -> tuple[Contact, str]:
    app, contact = access.app_of(request), access.signed_in(request)
    with app.database.reading() as connection:
        row = campaigns.by_slug(connection, request.path_params["slug"])
    if row is None:
        raise Problem(404, "not_found")
    try:
        text, block = order_in(form) if "order" in form.fields else (form.get("words"), None)
    except ValueError:
        raise Problem(400, "unreadable_form") from None
    if not (form.get("once") and _NUMBER.fullmatch(form.get("seen")) and _NUMBER.fullmatch(form.get("hold", "0"))):
        raise Problem(400, "unreadable_form")
    submission = Submission(
        person=contact.person.id,
        generation=contact.person.key_generation,
        campaign=row.id,
        seen=int(form.get("seen")),
        text=text,
        block=block,
        is_exact="order" in form.fields,
        hold=int(form.get("hold", "0")) or None,
        uploads=form.uploads("file"),
        typed={name: form.get(name) for name in form.fields if name == "order" or name.startswith("the-")},
    )
    return contact, submissions.submit(app, contact, form.get("once"), submission)


def _lead_to_answer(request: Request, form: Form, contact: Contact, ticket: str) -> Response:
    """What was not done goes back to its own form, to be put right."""
    slug, sent = request.path_params["slug"], submissions.find(access.app_of(request), contact.person.id, ticket)
    answer = sent and sent.answer
    if access.visitor(request) is None:  # as after `new key`
        return page(request, "web/signed_out.html")
    back = re.fullmatch(rf"((?:play|referee)/{slug})(?:/[a-z0-9-]+)*", form.get("back"))
    path = f"play/{slug}" if back is None else back[0] if answer and answer.outcome in ("refused", "stale") else back[1]
    return redirect(request, f"{path}?answer={ticket}")
