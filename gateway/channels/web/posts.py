"""A referee's posts, ready to copy to a forum that Fieldpost does not post to."""

from starlette.requests import Request
from starlette.responses import Response

from digests.dialects.posts import DIALECTS, render_posts
from digests.document import Document
from gateway.channels.web import access
from gateway.channels.web.campaign_pages import campaign_page, offers_for
from gateway.channels.web.problems import Problem
from gateway.messages import picture_file
from gateway.orders.chronicle import Chronicle
from gateway.publishing.digests import battle_post, board_url, current_digest
from gateway.publishing.forum_parts import post_limits
from gateway.publishing.joining import how_to_join
from gateway.storage import editions


def show_list(request: Request) -> Response:
    with offers_for(request, as_referee=True) as offers:
        battles = Chronicle(offers.connection, offers.row.id, offers.campaign).battles
        return campaign_page(
            request,
            offers,
            "posts",
            battles=[battles[number] for number in sorted(battles, reverse=True)],
            has_digests=editions.count(offers.connection, offers.row.id) > 0,
            how_to_join=how_to_join(offers.app, offers.campaign),
        )


def show_post(request: Request) -> Response:
    document, files = _post(request)
    with offers_for(request, as_referee=True) as offers:
        limits, usual = post_limits(offers.app.settings), offers.campaign.setup.forum
        formats = sorted(DIALECTS, key=lambda format: format != usual)
        posts = {format: render_posts(document, format, limits.get(format)) for format in formats}
        return campaign_page(request, offers, "post", title=document.title, posts=posts, attachments=list(files))


def show_attachment(request: Request) -> Response:
    name, (_, files) = request.path_params["name"], _post(request)
    if name not in files:
        raise Problem(404, "not_found")
    return Response(files[name], media_type=picture_file(name, files[name]).media_type)


def _post(request: Request) -> tuple[Document, dict[str, bytes]]:
    """With the pictures to attach, where there is no board for it to point to."""
    app, (_, row, _), which = access.app_of(request), access.referee(request), request.path_params["post"]
    if which == "digest":
        digest, url = current_digest(app, row.id), board_url(app)
        return digest.issue.on_board(url), {} if url else {
            one: digest.pictures[one] for one in digest.issue.attachments
        }
    post = battle_post(app, row.id, int(which)) if which.isdecimal() and len(which) < 10 else None
    if post is None:
        raise Problem(404, "not_found")
    return post.document, post.attachments
