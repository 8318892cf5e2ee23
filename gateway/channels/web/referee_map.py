"""The map editor, on a campaign that exists. Saving gives the order `update campaign`, with a file of the map alone."""

from collections.abc import Awaitable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from digests.pictures.style import THEMES
from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.web import access, submissions
from gateway.channels.web.forms import Upload
from gateway.channels.web.map_editor.stores import Change, OpenMap, Outcome
from gateway.channels.web.problems import Problem
from gateway.channels.web.submissions import Submission
from gateway.storage import editions
from gateway.toml_edits.file import TomlFile
from parser.map_tables import map_of

_FILE_NAME, _PICTURE_NAME = "map.toml", "background.jpg"


class CampaignStore:
    def open(self, request: Request) -> OpenMap:
        app, (_, row, campaign) = access.app_of(request), access.referee(request)
        if campaign.status == "ended":
            raise Problem(409, "map_is_final")
        setup, file = campaign.setup, TomlFile()
        for key, value in map_of(setup).items():
            file.set(key, value)
        with app.database.reading() as connection:
            picture = editions.picture(connection, setup.background) if setup.background else None
        return OpenMap(
            file=file,
            rules=setup.rules,
            name=setup.name,
            theme=THEMES[setup.theme],
            armies=max(len(setup.invited), len(campaign.active_armies) * (campaign.status == "muster")),
            picture=picture,
            limits=app.settings.limits,
            back=f"referee/{row.slug}",
            saves_by_order=True,
        )

    def save(self, request: Request, change: Change) -> Awaitable[Outcome]:
        app, (contact, row, campaign) = access.app_of(request), access.referee(request)
        opened, pictures = self.open(request), []
        change.write_into(opened)
        if change.new_picture:
            opened.file.set("background", _PICTURE_NAME)
            pictures = [Upload(_PICTURE_NAME, "image/jpeg", change.new_picture)]
        submission = Submission(
            person=contact.person.id,
            generation=contact.person.key_generation,
            campaign=row.id,
            seen=campaign.last_entry,
            text="update campaign",
            uploads=[Upload(_FILE_NAME, "text/plain", opened.file.content), *pictures],
        )
        return _outcome(app, contact.person.id, submissions.submit(app, contact, change.once, submission), opened.back)


async def _outcome(app: App, person: PersonId, ticket: str, page: str) -> Outcome:
    await submissions.wait_for_answer(app, person, ticket)
    sent = await run_in_threadpool(submissions.find, app, person, ticket)
    if sent and sent.answer and sent.answer.outcome == "refused":
        reason = sent.answer.text.partition("\n\n")[0]  # what follows is about a mail's pictures
        return Outcome(refusal=reason.replace(f"{_FILE_NAME}: ", ""))
    return Outcome(next=f"{page}?answer={ticket}")
