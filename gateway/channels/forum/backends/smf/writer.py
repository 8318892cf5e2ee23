"""Posting, editing and sending private messages on SMF."""

import json
import logging
import re
from collections.abc import Mapping

from gateway.channels.forum.backends.bulletin.backend import HELD, our_post
from gateway.channels.forum.backends.bulletin.browser import Fields, Page
from gateway.channels.forum.backends.bulletin.forms import Form, changed_theme
from gateway.channels.forum.backends.bulletin.uploads import fitted, no_attachments, placed
from gateway.channels.forum.backends.smf.inbox import SmfInbox
from gateway.channels.forum.backends.smf.login import SmfLogin, error_code, error_of, session_check
from gateway.channels.forum.backends.smf.thread import SmfThread
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, Obstacle, Refused, TryLater, Unknown, Unreachable
from gateway.channels.forum.protocol import Draft, Member

log = logging.getLogger(__name__)

_FLOOD_SECONDS = 5
_FLOOD_MARGIN_SECONDS = 1.3  # it counts whole seconds, and a refused try starts the wait again
_HOURLY_LIMIT_WAIT_SECONDS = 600
_LONGEST_SUBJECT = 80
_POST_CAPTCHA = Blocked("post_captcha", "The reply form has a captcha.")
_MESSAGE_CAPTCHA = Blocked("message_captcha", "The form for private messages has a captcha.")
_NO_UPLOADS = Blocked("no_attachments", "The reply form takes no attachments.")


class SmfWriter:
    def __init__(self, login: SmfLogin, thread: SmfThread, inbox: SmfInbox) -> None:
        self._login = login
        self._thread = thread
        self._inbox = inbox
        self._topic = login.settings.topic_id

    def post(self, draft: Draft) -> str:
        self._login.wait_for_turn("post")
        form = self._reply_form()
        if form.has_captcha:
            raise Failed(_POST_CAPTCHA)
        self._submit(form, self._filled(form, draft), "post")
        try:  # SMF's answer does not name the post
            posted = our_post(self._thread, self._login.us, draft.reference)
        except Failed as failure:
            raise Failed(Unknown(failure.outcome.why)) from None
        if posted is None or posted.is_held:
            raise Failed(HELD)
        if len(posted.files) < len(draft.pictures):
            log.warning("Post %d shows %d of its %d pictures.", posted.id, len(posted.files), len(draft.pictures))
        return str(posted.id)

    def edit(self, id: str, draft: Draft) -> bool:
        page = self._login.open(f"index.php?action=post;msg={id};topic={self._topic}.0")
        if error_of(page):
            return False
        form = Form(page, "#postmodify", "the form for editing a post")
        self._submit(form, self._filled(form, draft), "post")
        return True

    def send_privately(self, recipient: Member, draft: Draft) -> str:
        self._login.wait_for_turn("message")
        form = self._message_form(recipient)
        if form.has_captcha:
            raise Failed(_MESSAGE_CAPTCHA)
        name = form.value("to")  # today's, which SMF looked up by the id
        if not name:
            raise Failed(Unreachable("The board has no such member."))
        values = {
            "to": name if re.fullmatch(r'"[^"<>&*?%\\]+"', name) else "",  # SMF reads such signs as more names
            "recipient_to[]": recipient.id,
            "subject": draft.title[:_LONGEST_SUBJECT].strip() or self._login.us.name,
            "message": _signed(placed(draft.text, dict.fromkeys(draft.pictures, "")), draft),
            "outbox": "1",
        }
        self._submit(form, form.filled(values), "message")
        try:
            return self._inbox.find(draft.reference, recipient) or ""
        except Failed:
            return ""  # it was sent all the same

    def reply_obstacles(self) -> list[Blocked]:
        form = self._reply_form()
        found = {
            _POST_CAPTCHA: form.has_captcha,
            HELD: form.has("not_approved"),
            _NO_UPLOADS: not form.has("attachment[]"),
        }
        return [blocked for blocked, is_there in found.items() if is_there]

    def message_obstacles(self) -> list[Blocked]:
        return [_MESSAGE_CAPTCHA] if self._message_form(self._login.us).has_captcha else []

    def _reply_form(self) -> Form:
        return self._form(f"index.php?action=post;topic={self._topic}.0", "locked", "the reply form")

    def _message_form(self, recipient: Member) -> Form:
        return self._form(
            f"index.php?action=pm;sa=send;u={recipient.id}", "no_messages", "the form for private messages"
        )

    def _form(self, address: str, obstacle: Obstacle, what: str) -> Form:
        page = self._login.open(address)
        if said := error_of(page):
            is_gone = error_code(page) in ("topic_gone", "not_a_topic")
            raise Failed(_hourly_limit(page) or Blocked("no_thread" if is_gone else obstacle, said))
        return Form(page, "#postmodify", what)

    def _filled(self, form: Form, draft: Draft) -> Fields:
        text = _signed(placed(draft.text, self._upload(form, draft.pictures)), draft)
        # `attach_del[]` lists the old files to keep. With `last_msg`, a post made meanwhile would stop ours.
        return form.filled({"message": text, "goback": "1", "ns": "NS", "attach_del[]": "0"}, without=("last_msg",))

    def _upload(self, form: Form, pictures: Mapping[str, bytes]) -> dict[str, str]:
        """The tag that shows each. Sent with the form instead, a file is a thumbnail, or is dropped without a word."""
        if not pictures:
            return {}
        if not form.has("attachment[]"):
            raise Failed(_NO_UPLOADS)
        board = re.search(r"board=(\d+)", form.action)
        if not board:
            raise changed_theme("the board's number")
        each = form.value("MAX_FILE_SIZE")
        in_all = re.search(
            r"maximum total size ([\d,]+) KB",
            form.page.words("#postmodify :not(textarea):-soup-contains-own('maximum total size')"),
        )
        url = f"{self._login.browser.root}index.php?action=uploadAttach;sa=add;{board[0]};{session_check(form.page)}"
        limits = (int(each) if each.isdecimal() else None, int(in_all[1].replace(",", "")) * 1024 if in_all else None)
        tags = {}
        for name, content in fitted(pictures, *limits).items():
            id = _attachment_id(self._login.browser.send(url, [], {"attachment[]": (name, content)}))
            tags[name] = f"[attach id={id}]{name}[/attach]"
        return tags

    def _submit(self, form: Form, fields: Fields, limit: str) -> None:
        try:
            answer = self._login.browser.send(form.action, fields, is_final=True)
        finally:
            self._login.hold_off(limit, _FLOOD_SECONDS + _FLOOD_MARGIN_SECONDS)
        if answer.redirect and not re.search(r"action=(login|post)", answer.redirect):
            return
        failure = _failure(answer, is_message=limit == "message")
        if isinstance(failure, TryLater) and failure.seconds:
            self._login.hold_off(limit, failure.seconds)
        raise Failed(failure, answer.status)


def _signed(text: str, draft: Draft) -> str:
    return f"{text.rstrip()}\n\n[size=8pt][color=gray]{draft.reference}[/color][/size]"


def _attachment_id(answer: Page) -> int:
    try:
        result = json.loads(answer.text)
        file = (result.get("files") or [{}])[0]
        if file.get("attachID") and not file.get("errors"):
            return int(file["attachID"])
        said = " ".join(file.get("errors") or result.get("generalErrors") or [result.get("text", "")])
    except (ValueError, AttributeError, LookupError, TypeError):
        said = error_of(answer)
    raise no_attachments(re.sub(r"<.*?>", "", said).strip()[:300] or "The board did not take a picture.")


def _hourly_limit(page: Page) -> TryLater | None:
    is_reached = error_code(page) == "pm_too_many_per_hour" or "per hour" in error_of(page)
    return TryLater(_HOURLY_LIMIT_WAIT_SECONDS, error_of(page)) if is_reached else None


def _failure(answer: Page, is_message: bool) -> Failure:
    if said := error_of(answer):
        clues = f"{error_code(answer)} {said}"
        if re.search(r"WaitTime_broken|\d seconds", clues):
            seconds = re.search(r"\d+", said)
            return TryLater((int(seconds[0]) if seconds else _FLOOD_SECONDS) + _FLOOD_MARGIN_SECONDS, said)
        if re.search(r"already.submitted|form_already", clues):
            return Unknown(said)
        if re.search(r"session|token", clues):
            return TryLater(None, said)
        return _hourly_limit(answer) or Blocked("no_messages" if is_message else "locked", said)
    if answer.redirect or answer.html.select_one("#frmLogin"):
        return TryLater(None, "The board ended our session.")
    if answer.status >= 400:
        return Refused(f"The board's server answered {answer.status}.")
    if not answer.html.select_one("#postmodify"):
        return Unknown("The board's answer does not say whether it took the post.")
    if Form(answer, "#postmodify", "its form").has_captcha:
        return _MESSAGE_CAPTCHA if is_message else _POST_CAPTCHA
    said = answer.words("#error_list") or answer.words(".errorbox")
    if re.search(r"session|while you were", said):
        return TryLater(None, said)
    if is_message and not re.search(r"length|empty", said):
        return Unreachable(said or answer.words(".windowbg .error") or "The board did not deliver the message.")
    return Refused(said or "The board showed its form again, and gave no reason.")
