"""A player's and a referee's pages, and those of single orders. Each shows only what its reader may know (C66)."""

import itertools
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from digests.pictures.style import look_of
from digests.scenes import badges_of, has_map
from engine.core.lifecycle.todo import waiting_for
from engine.core.orders.overview import overview
from engine.core.orders.sealed import sealed_by
from engine.core.scoring.standings import standings
from engine.rulesets import rules_of
from gateway.channels.web import access, submissions
from gateway.channels.web.offers import Offers
from gateway.channels.web.order_forms import Choice
from gateway.channels.web.pages import page, redirect
from gateway.channels.web.problems import Problem
from gateway.channels.web.tappable_map import diagram_for, pieces_for
from gateway.publishing.joining import how_to_join
from gateway.rendering import view_for
from gateway.storage import campaigns, members
from gateway.storage.campaigns import CampaignRow

_LOOK_AGAIN_SECONDS = 3


def show_campaigns(request: Request) -> Response:
    """Whoever has a part in just one is taken straight to it."""
    app, contact = access.app_of(request), access.signed_in(request)
    with app.database.reading() as connection:
        rows, memberships = campaigns.every(connection), members.of_person(connection, contact.person.id)
    roles = {row.id: {one.role for one in memberships if one.campaign == row.id} for row in rows}

    def path_of(row: CampaignRow) -> str:
        return f"{'referee' if 'referee' in roles[row.id] and 'player' not in roles[row.id] else 'play'}/{row.slug}"

    own = [row for row in rows if roles[row.id] and row.status != "ended"]
    if len(own) == 1 and "all" not in request.query_params:
        return redirect(request, path_of(own[0]))
    listed = [(row, roles[row.id], path_of(row)) for row in rows if roles[row.id] or row.status != "ended"]
    listed.sort(key=lambda one: (one[0].status == "ended", not one[1]))
    return page(request, "web/campaigns.html", listed=listed, contact=contact)


def show_player(request: Request) -> Response:
    with offers_for(request) as offers:
        campaign, rules = offers.campaign, rules_of(offers.campaign)
        army = campaign.army_of(offers.person)
        if army is None:
            return campaign_page(request, offers, "onlooker", how_to_join=how_to_join(offers.app, campaign))
        table, diagram = standings(rules, campaign), diagram_for(offers)
        return campaign_page(
            request,
            offers,
            "player",
            table=table,
            standing=next(line for line in table if line.army == army.name),
            sealed=sealed_by(campaign, army.name),
            diagram=diagram,
            pieces=diagram and pieces_for(offers, diagram, army.name, partial(_label, offers)),
            **rules.situation(offers.options.transition, army),
        )


def show_referee(request: Request) -> Response:
    with offers_for(request, as_referee=True) as offers:
        transition = offers.options.transition
        facts = {**waiting_for(transition, offers.person), **overview(transition)}
        return campaign_page(request, offers, "referee", has_map=has_map(offers.row.rules), **facts)


def show_proxy(request: Request) -> Response:
    with offers_for(request, as_referee=True) as offers:
        return campaign_page(request, offers, "proxy")


def show_order(request: Request, *, as_referee: bool = False) -> Response:
    with offers_for(request, as_referee=as_referee) as offers:
        title = next(
            (one for one in rules_of(offers.campaign).orders.by_title if _in_path(one) == request.path_params["order"]),
            "",
        )
        orders = offers.orders_titled(title)
        if not orders:
            raise Problem(404, "not_found")
        transition = offers.options.transition
        is_own = transition.acting_for and not as_referee
        situation = transition.rules.situation(transition, transition.army) if is_own else {}
        return campaign_page(request, offers, "order", title=title, orders=orders, situation=situation)


def _in_path(title: str) -> str:
    return title.replace(" ", "-")


@contextmanager
def offers_for(request: Request, *, as_referee: bool = False) -> Iterator[Offers]:
    app = access.app_of(request)
    contact, row, campaign = (
        access.referee(request) if as_referee else (access.signed_in(request), *access.campaign_of(request))
    )
    armies, number = list(campaign.armies), request.path_params.get("army")
    if number is not None and not 0 < number <= len(armies):
        raise Problem(404, "not_found")
    with app.database.reading() as connection:
        yield Offers(
            app, connection, row, campaign, contact.person.id, as_referee, armies[number - 1] if number else None
        )


def campaign_page(request: Request, offers: Offers, template: str, /, **facts: Any) -> Response:
    """With the answer to the form that the address names, if that was the reader's own."""
    campaign, ticket = offers.campaign, request.query_params.get("answer")
    sent = submissions.find(offers.app, offers.person, ticket) if ticket else None
    sent = sent if sent and sent.campaign == offers.row.id else None
    home = f"{'referee' if offers.as_referee else 'play'}/{offers.row.slug}"
    if offers.proxy_for:
        home += f"/armies/{request.path_params['army']}"
    context = view_for(offers.app, offers.connection, campaign, offers.person)
    context |= look_of(campaign.setup.theme, list(campaign.armies), badges_of(campaign))
    context |= {
        "offers": offers,
        "home": home,
        "here": request.url.path.removeprefix(request.state.policy.prefix + "/").lstrip("/"),
        "page": template,
        "once": secrets.token_hex(12),
        "sent": sent,
        "label": partial(_label, offers),
        "in_path": _in_path,
        "new_id": map("field-{}".format, itertools.count(1)).__next__,
        "limits": offers.app.settings.limits,
    }
    response = page(request, f"web/{template}.html", **context | facts)
    if sent and sent.answer and sent.answer.outcome == "waiting":
        response.headers["Refresh"] = str(_LOOK_AGAIN_SECONDS)
    return response


def _label(offers: Offers, choice: Choice, *, is_on_card: bool = False) -> str:
    """On a battle's or a force's own card, a choice need not name it."""
    wording, key, text = offers.app.wording, choice.order.action.__name__, choice.text
    if choice.option.inner or not wording.has_phrase("web/choices", key):
        return text[:1].upper() + text[1:]
    context = {"choice": choice, "facts": choice.facts, "campaign": offers.campaign, "is_on_card": is_on_card}
    return wording.phrase("web/choices", key, context | {"is_ruling": offers.as_referee and not offers.proxy_for})
