"""Posting, editing and sending private messages on phpBB."""

import re
from collections.abc import Mapping

from gateway.channels.forum.backends.bulletin.browser import Fields, Page
from gateway.channels.forum.backends.bulletin.forms import Form
from gateway.channels.forum.backends.bulletin.uploads import fitted, no_attachments, placed
from gateway.channels.forum.backends.phpbb.login import STALE_FORM, PhpBBLogin, error_of, notice_of
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, Obstacle, Refused, TryLater, Unknown, Unreachable
from gateway.channels.forum.protocol import Draft, Member

_FLOOD = "posts and messages"  # one limit covers both
_FLOOD_SECONDS = 16  # the default is 15, counted in whole seconds
_DEFAULT_FILE_BYTES = 256 * 1024
_LONGEST_SUBJECT = 100
_POST_CAPTCHA = Blocked("post_captcha", "The reply form has a captcha.")
_NO_UPLOADS = Blocked("no_attachments", "The reply form takes no attachments.")
_NEW_MEMBERS = "Newly registered users"


class PhpBBWriter:
    def __init__(self, login: PhpBBLogin) -> None:
        self._login = login

    def post(self, draft: Draft) -> str:
        self._login.wait_for_turn(_FLOOD)
        form = self._reply_form()
        if form.has_captcha:
            raise Failed(_POST_CAPTCHA)
        form = self._with_uploads(form, _fitted(form, draft.pictures))
        answer = self._submit(form, _filled(form, draft))
        if posted := re.search(r"[?&]p=(\d+)", answer.redirect or ""):
            return posted[1]
        raise Failed(_failure(answer, "locked"), answer.status)

    def edit(self, id: str, draft: Draft) -> bool:
        page = self._login.open(f"posting.php?mode=edit&p={id}")
        if notice_of(page):
            return False
        form = Form(page, "form#postform", "the form for editing a post")
        pictures = _fitted(form, draft.pictures)
        for _ in _attached(form):  # first, since the old ones count towards the limits
            form = self._next_form(self._login.submit(form, _filled(form, None, "delete_file[0]")))
        form = self._with_uploads(form, pictures)
        answer = self._login.submit(form, _filled(form, draft), is_final=True)
        if "viewtopic" in (answer.redirect or ""):
            return True
        raise Failed(_failure(answer, "locked"), answer.status)

    def send_privately(self, recipient: Member, draft: Draft) -> str:
        self._login.wait_for_turn(_FLOOD)
        form = self._message_form(f"&u={recipient.id}")
        address = f"address_list[u][{recipient.id}]"
        if not form.has(address):
            raise Failed(Unreachable(error_of(form.page) or "The board has no such member."))
        values = {
            "subject": draft.title[:_LONGEST_SUBJECT].strip() or self._login.us.name,
            "message": _signed(placed(draft.text, dict.fromkeys(draft.pictures, "")), draft),
            "disable_smilies": "on",
            "post": "Submit",
        }
        answer = self._submit(form, form.filled(values))
        if sent := re.search(r"[?&]p=(\d+)", answer.link("div#message a[href*='mode=view']") or ""):
            return sent[1]
        failure = _failure(answer, "no_messages")
        if isinstance(failure, Refused) and not answer.html.find("input", {"name": address}):
            failure = Unreachable(failure.why)
        raise Failed(failure, answer.status)

    def reply_obstacles(self) -> list[Blocked]:
        form = self._reply_form()
        groups = self._login.open("ucp.php?i=ucp_groups&mode=membership")
        is_new = any(link.get_text().strip() == _NEW_MEMBERS for link in groups.html.select("a.forumtitle"))
        held = Blocked("held", f'Our account is in the group "{_NEW_MEMBERS}", whose posts wait for a moderator.')
        found = {_POST_CAPTCHA: form.has_captcha, held: is_new, _NO_UPLOADS: not form.has("fileupload")}
        return [blocked for blocked, is_there in found.items() if is_there]

    def message_obstacles(self) -> list[Blocked]:
        self._message_form("")
        return []

    def _reply_form(self) -> Form:
        return self._form(f"posting.php?mode=reply&t={self._login.settings.topic_id}", "locked", "the reply form")

    def _message_form(self, recipient: str) -> Form:
        return self._form(f"ucp.php?i=pm&mode=compose{recipient}", "no_messages", "the form for private messages")

    def _form(self, address: str, obstacle: Obstacle, what: str) -> Form:
        page = self._login.open(address)
        if said := notice_of(page) or page.words("#viewfolder p strong"):  # a new member is shown an empty folder
            raise Failed(Blocked("no_thread" if page.status == 404 else obstacle, said))
        return Form(page, "form#postform", what)

    def _with_uploads(self, form: Form, pictures: Mapping[str, bytes]) -> Form:
        """One to a request, and before the post itself, or its tag would show "no longer available"."""
        for name, content in pictures.items():
            answer = self._login.submit(form, _filled(form, None, "add_file"), {"fileupload": (name, content)})
            form = self._next_form(answer)
            if name not in _attached(form):
                raise no_attachments(error_of(answer) or "The board did not take a picture.")
        return form

    def _next_form(self, answer: Page) -> Form:
        if answer.html.select_one("form#postform") and STALE_FORM not in error_of(answer):
            return Form(answer, "form#postform", "its form")
        if answer.status == 413:
            raise no_attachments("The board's server takes no file of that size.")
        raise Failed(TryLater(None, error_of(answer) or notice_of(answer) or "The board did not show its form again."))

    def _submit(self, form: Form, fields: Fields) -> Page:
        try:
            return self._login.submit(form, fields, is_final=True)
        finally:
            self._login.hold_off(_FLOOD, _FLOOD_SECONDS)


def _fitted(form: Form, pictures: Mapping[str, bytes]) -> dict[str, bytes]:
    if pictures and not form.has("fileupload"):
        raise Failed(_NO_UPLOADS)
    limit = re.search(r"max_file_size: '(\d+)b'", "".join(map(str, form.page.html.select("script"))))
    return fitted(pictures, int(limit[1]) if limit else _DEFAULT_FILE_BYTES)


def _attached(form: Form) -> dict[str, str]:
    """The number of each file, which changes whenever another is added."""
    numbers = ((re.fullmatch(r"attachment_data\[(\d+)\]\[real_filename\]", key), name) for key, name in form.fields)
    return {name: number[1] for number, name in reversed(list(numbers)) if number}


def _filled(form: Form, draft: Draft | None, button: str = "post") -> Fields:
    values = {button: "Submit", "disable_smilies": "on"}
    if draft:
        tags = {name: f"[attachment={_attached(form)[name]}]{name}[/attachment]" for name in draft.pictures}
        values["message"] = _signed(placed(draft.text, tags), draft)
    return form.filled(values, without=("topic_cur_post_id",))  # with it, a post made meanwhile would stop ours


def _signed(text: str, draft: Draft) -> str:
    return f"{text.rstrip()}\n\n[size=75][color=gray]{draft.reference}[/color][/size]"


def _failure(answer: Page, obstacle: Obstacle) -> Failure:
    if said := notice_of(answer):
        if re.search(r"not authorised|locked|cannot", said) or answer.status >= 400:
            return Blocked(obstacle, said)
        # In any language, only a held post is answered with a notice that leads back to the forum.
        is_held = "approved" in said or answer.link("div#message a[href*=viewforum]")
        return Blocked("held", said) if is_held else Unknown(said)
    if answer.html.select_one("form#login"):
        return TryLater(None, "The board ended our session.")
    if answer.status >= 400:
        return Refused(f"The board's server answered {answer.status}.")
    if not answer.html.select_one("form#postform"):
        return Unknown("The board's answer does not say whether it took the post.")
    if Form(answer, "form#postform", "its form").has_captcha:
        return _POST_CAPTCHA
    said = error_of(answer)
    if "so soon" in said:
        return TryLater(_FLOOD_SECONDS, said)
    is_foreign = answer.html.select_one("html[lang]:not([lang|=en])")  # then this may be the flood limit too
    if STALE_FORM in said or is_foreign or not said:
        return TryLater(None, said or "The board showed its form again, and gave no reason.")
    return Refused(said)
