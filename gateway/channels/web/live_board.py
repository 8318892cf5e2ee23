"""The public board, made from the present state."""

from starlette.requests import Request
from starlette.responses import Response

from digests.board.pages import SiteLink
from gateway.channels.web.access import app_of, visitor
from gateway.channels.web.pages import path_to, redirect, revalidated
from gateway.channels.web.problems import Problem
from gateway.publishing.board_files import BoardFiles
from gateway.storage.campaigns import UnreadableCampaign


def show_file(request: Request) -> Response:
    files: BoardFiles = request.app.state.board
    path = request.path_params["path"]
    if path.startswith("/"):
        raise Problem(404, "not_found")
    path += "index.html" if path.endswith("/") or not path else ""
    try:
        file = files.get(path, _links(request, path.rpartition("/")[0]) if path.endswith(".html") else ())
        if file is None and files.get(f"{path}/index.html"):
            return redirect(request, f"{path}/")
    except UnreadableCampaign:
        raise Problem(503, "damaged") from None
    if file is None:
        raise Problem(404, "not_found")
    return revalidated(request, file.content, file.media_type)


def _links(request: Request, slug: str) -> list[SiteLink]:
    label, path = ("your_page", f"play/{slug}".rstrip("/")) if visitor(request) else ("sign_in", "sign-in")
    return [SiteLink(app_of(request).wording.phrase("web/remarks", label, {}), path_to(request, path))]
