"""The site under `serve`: every route that it has."""

import logging
import re
from collections.abc import Callable
from functools import partial

from starlette.applications import Starlette
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route

from gateway.app import App
from gateway.channels.web import access, campaign_pages, live_board, orders, posts, sign_in
from gateway.channels.web.application import application
from gateway.channels.web.forms import form_route
from gateway.channels.web.guards import Policy
from gateway.channels.web.listener import WebListener
from gateway.channels.web.map_editor.routes import editor_routes
from gateway.channels.web.pacing import Pacing
from gateway.channels.web.referee_map import CampaignStore
from gateway.publishing.board_files import BoardFiles
from gateway.settings.model import FILE_NAME

log = logging.getLogger(__name__)

_DRAWN = re.compile(r".*/(map\.png|timelapse\.gif|honours/[^/]*|posts/digest.*)")
_SMALL_FORM_BYTES = 4096


class _Slug(StringConvertor):
    """With no dot, so that a campaign called "play" still has its board."""

    regex = "[a-z0-9-]+"


register_url_convertor("slug", _Slug())


def open_site(app: App, seconds_without_mail: Callable[[], float]) -> WebListener:
    web = app.settings.web
    assert web is not None
    advice = f"Stop whatever else uses it, or change host or port under [web] in {FILE_NAME}."
    listener = WebListener(site_of(app, seconds_without_mail), web.host, web.port, advice)
    log.info(
        "The site is at %s.", listener.url if web.url in (None, listener.url) else f"{listener.url}, and {web.url}"
    )
    return listener


def site_of(app: App, seconds_without_mail: Callable[[], float]) -> Starlette:
    web = app.settings.web
    assert web is not None
    policy = Policy(app.secret, f"fieldpost-{web.port}", web.host, web.url)
    pacing = Middleware(Pacing, seconds_without_mail, lambda path: _DRAWN.fullmatch(path) is not None)
    site = application(_routes(app), policy, app.wording, app.settings.name, pacing=[pacing])
    site.state.app, site.state.board = app, BoardFiles(app)
    return site


def _routes(app: App) -> list[BaseRoute]:
    limits, referees_order = app.settings.limits, partial(campaign_pages.show_order, as_referee=True)
    return [
        Route("/sign-in", sign_in.show_form),
        form_route("/sign-in", sign_in.ask_for_link, most_bytes=_SMALL_FORM_BYTES),
        Route("/sign-in/{token:slug}", sign_in.show_link),
        form_route("/sign-in/{token:slug}", sign_in.use_link, most_bytes=_SMALL_FORM_BYTES),
        form_route("/sign-out", sign_in.sign_out, most_bytes=_SMALL_FORM_BYTES),
        Route("/play", campaign_pages.show_campaigns),
        Route("/play/{slug:slug}", campaign_pages.show_player),
        Route("/play/{slug:slug}/orders/{order:slug}", campaign_pages.show_order),
        form_route("/orders/{slug:slug}", orders.take_order, admit=access.signed_in),
        form_route(
            "/uploads/{slug:slug}",
            orders.take_order,
            most_bytes=limits.mail_bytes,
            most_files=limits.photos_per_mail,
            admit=orders.admit_uploader,
        ),
        Route("/referee/{slug:slug}", campaign_pages.show_referee),
        Route("/referee/{slug:slug}/orders/{order:slug}", referees_order),
        Route("/referee/{slug:slug}/armies/{army:int}", campaign_pages.show_proxy),
        Route("/referee/{slug:slug}/armies/{army:int}/orders/{order:slug}", referees_order),
        *editor_routes("/referee/{slug:slug}/map", CampaignStore()),
        Route("/referee/{slug:slug}/posts", posts.show_list),
        Route("/referee/{slug:slug}/posts/{post:slug}", posts.show_post),
        Route("/referee/{slug:slug}/posts/{post:slug}/{name}", posts.show_attachment),
        Route("/{path:path}", live_board.show_file),
    ]
