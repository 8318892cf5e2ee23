"""A campaign's file as text, for what has no field, and for a file too broken to show as fields."""

import hashlib
import re
from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.setup.campaign_files import CampaignFile, created_from, file_of, slugs_in_use
from gateway.setup.forums import follow_slug
from gateway.setup.session import say, session_of
from gateway.setup.steps import action, step_page
from gateway.toml_edits.file import TomlFile
from parser.decoding import decode_text
from parser.toml_files import Mistake


def version_of(campaign: CampaignFile) -> str:
    return hashlib.sha256(campaign.path.read_bytes()).hexdigest()


def _page(request: Request, campaign: CampaignFile, text: str, mistakes: Sequence[Mistake], status: int) -> Response:
    facts = {"text": text, "mistakes": mistakes, "version": version_of(campaign), "is_refused": status != 200}
    return step_page(request, "campaign", "file_text.html", status, campaign, **facts)


def _show(request: Request) -> Response:
    campaign = file_of(request)
    text = re.sub(r"\r\n?", "\n", decode_text(campaign.path.read_bytes()))
    return _page(request, campaign, text, campaign.mistakes(), 200)


def _save(request: Request, form: Form) -> Response:
    session, campaign, text = session_of(request), file_of(request), form.get("text") + "\n"
    content = text.replace("\n", "\r\n" if b"\r\n" in campaign.path.read_bytes() else "\n").encode()
    mistakes = campaign.mistakes(content)
    if form.get("version") != version_of(campaign):
        mistakes.append(Mistake((), "", say(request, "changed_meanwhile")))
    slug = campaign.slug if mistakes else campaign.read(content).slug
    if slug != campaign.slug and slug in slugs_in_use(session):
        mistakes.append(Mistake(("slug",), "slug", say(request, "slug_in_use")))
    if mistakes:
        return _page(request, campaign, text, mistakes, 400)
    if created_from(session, campaign) is None:
        follow_slug(session, campaign.slug, slug)
    TomlFile(content).save(campaign.path)
    return redirect(request, f"{campaign.url}{'/changes' if created_from(session, file_of(request)) else ''}")


ROUTES = [Route("/campaigns/{file}/text", _show), action("/campaigns/{file}/text", _save)]
