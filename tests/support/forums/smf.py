"""A stand-in for SMF 2.1, as an ordinary member meets it, traps included."""

import re
import secrets
from datetime import UTC, datetime

from tests.support.forums.bulletin import HTML, TOPIC, BulletinStandIn, as_html, cookies_of, escaped, hidden, redirect

XML = {"Content-Type": "text/xml; charset=UTF-8"}


class Session:
    def __init__(self, browser):
        self.browser = browser
        self.check = (secrets.token_hex(4), secrets.token_hex(16))
        self.is_member = False
        self.used_numbers = set()
        self.uploads = {}


class SmfStandIn(BulletinStandIn):
    kind = "smf"
    OBSTACLES = BulletinStandIn.OBSTACLES | {"message_captcha"}
    page_size, flood_seconds, file_bytes = 15, 5, 128 * 1024
    messages_an_hour = 20
    inbox_limit = None
    removes_nested_quotes = False
    remembered = "a-lasting-login"  # change it, and the lasting cookie no longer gives a session

    def respond(self, request):
        cookies = cookies_of(request)
        id = cookies.get("PHPSESSID")
        if id not in self.sessions:
            self.sessions[id := secrets.token_hex(8)] = Session(request.headers["User-Agent"])
        self.session = self.sessions[id]
        self.session.is_member = cookies.get("SMFCookie1") == self.remembered
        self.query = dict(part.partition("=")[::2] for part in request.query.split(";"))
        self.request, self.form = request, dict(request.form())
        status, body, headers = self.route(self.query.get("action"), self.query.get("sa"))
        return (
            status,
            body,
            [*(headers.items() if isinstance(headers, dict) else headers), ("Set-Cookie", f"PHPSESSID={id}")],
        )

    def route(self, action, subaction):
        match action, subaction:
            case "login", _:
                return self.login_form()
            case "login2", _:
                return redirect(self.script) if subaction else self.log_in()
            case ".xml", "personal_messages":
                return self.message_feed()
            case None, _:
                return self.topic() if "topic" in self.query else self.page("The index")
            case _ if not self.session.is_member:
                return self.login_form()
            case "quotefast", _:
                return self.quote()
            case "dlattach", _:
                return self.download(self.query["attach"])
            case "post", _:
                return self.post_form()
            case "post2", _:
                return self.refusal_of_form("post") or self.take_post()
            case "uploadAttach", "add" if self.query.get(self.session.check[0]) == self.session.check[1]:
                return self.upload()
            case "pm", _:
                return self.private_messages(subaction)
        return self.error("not_found", "No such page.", 404)

    @property
    def script(self):
        return f"{self.url}/index.php"

    def page(self, body, status=200, head=""):
        name, value = self.session.check
        member = self.us if self.session.is_member else 0
        variables = f'var smf_session_id = "{value}"; var smf_session_var = "{name}"; var smf_member_id = {member};'
        return status, f"<html><head><script>{variables}</script>{head}</head><body>{body}</body></html>", HTML

    def error(self, code, words, status=403):
        return self.page(
            f'<div id="fatal_error"><div class="windowbg"><div id="{code}">{words}</div></div></div>', status
        )

    def form_page(self, action, controls, error=""):
        fields = hidden([self.session.check, ("seqnum", self.new_id())])
        return self.page(
            f'<form id="postmodify" action="{self.script}?action={action}"><dd id="error_list">{error}</dd>'
            f'<textarea name="message"></textarea>{controls}{fields}<input type="submit" name="preview"></form>'
        )

    def login_form(self, error=""):
        captcha = '<div class="g-recaptcha"></div>' * ("login_captcha" in self.obstacles)
        return self.page(
            f'<form id="frmLogin" action="{self.script}?action=login2">{error}<input name="user">'
            f'<input type="password" name="passwrd">{captcha}{hidden([self.session.check])}</form>'
        )

    def log_in(self):
        if not self.has_session_check():
            return self.error("session_timeout", "Your session timed out while posting.")
        if not self.takes_password(self.form["user"], self.form["passwrd"]):
            return self.login_form('<div class="errorbox">Password incorrect</div>')
        return redirect(f"{self.script}?action=login2;sa=check;member={self.us}", SMFCookie1=self.remembered)

    def has_session_check(self):
        name, value = self.session.check
        return self.form.get(name) == value and self.request.headers["User-Agent"] == self.session.browser

    def topic(self):
        topic, _, start = self.query["topic"].partition(".")
        if topic != str(TOPIC) or "no_thread" in self.obstacles:
            return self.error("topic_gone", "The topic appears to be either missing or off limits to you.")
        if start.startswith("msg"):
            start = sum(int(post.id) < int(start[3:]) for post in self.shown_to_us())
        posts, sides = self.page_from(len(self.shown_to_us()) if start == "new" else int(start or 0))
        links = "".join(f'<link rel="{side}" href="{self.script}?topic={TOPIC}.{at}">' for side, at in sides.items())
        box = "cards" if "theme" in self.obstacles else "forumposts"
        return self.page(f'<div id="{box}">{"".join(map(self.shown, posts))}</div>', head=links)

    def shown(self, post):
        name = escaped(self.names.get(post.author, "A guest"))
        author = f'<a href="{self.script}?action=profile;u={post.author}">{name}</a>' if post.author else name
        body = as_html(post.text, '<div class="codeheader">Code Select</div><code class="bbc_code">{}</code>'.format)
        download = f"{self.script}?action=dlattach;attach="
        body = re.sub(r"\[attach id=(\d+)\](.*?)\[/attach\]", rf'<img src="{download}\1" alt="\2">', body)
        files = "".join(
            f'<div class="attachments_bot"><a href="{download}{self.file_id(*file)}">&nbsp;{escaped(file[0])}</a></div>'
            for file in post.pictures.items()
        )
        return (
            f'<div class="{"approvebg" if post.is_held else "windowbg"}" id="msg{post.id}">'
            f'<div class="poster"><h4>{author}</h4></div><a class="smalltext">Today at 08:27 AM</a>'
            f'<span id="modified_{post.id}"> {"Last Edit: Today" * post.is_marked_edited}</span>'
            f'<div class="inner" id="msg_{post.id}">{body}</div>{files}<div class="signature">concede</div></div>'
        )

    def quote(self):
        post, quoted = self.post(self.query["quote"]), ""
        if post and "locked" not in self.obstacles:
            text = post.text
            if self.removes_nested_quotes:
                text = re.sub(r"(?s)\[quote.*?\].+?\[/quote\]", "", text).replace("[/quote]", "")
            name = self.names.get(post.author, "A guest")
            quoted = f"[quote author={name} link=msg={post.id} date={int(post.made)}]\n{text}\n[/quote]"
        return 200, f'<?xml version="1.0"?><smf><quote>{escaped(quoted)}</quote></smf>', XML

    def post_form(self, error=""):
        edited = self.post(self.query.get("msg"))
        if "locked" in self.obstacles:
            return self.error("topic_locked", "This topic is locked.")
        if "msg" in self.query and not (edited and edited.author == self.us):
            return self.error("no_message", "The message is no longer available.")
        self.session.uploads = {}
        kept = [("attach_del[]", self.file_id(*file)) for file in edited.pictures.items()] if edited else []
        controls = hidden([("topic", TOPIC), ("subject", "Re: The campaign"), ("last_msg", self.posts[-1].id), *kept])
        controls += hidden([("not_approved", 1)]) * ("held" in self.obstacles)
        controls += '<input name="post_vv[code]">' * ("post_captcha" in self.obstacles)
        if "no_attachments" not in self.obstacles:
            controls += f'<input type="file" name="attachment[]">{hidden([("MAX_FILE_SIZE", self.file_bytes)])}'
            controls += "Restrictions: 4 per post, maximum total size 192 KB"
        return self.form_page(f"post2;start=0;board=3{f';msg={edited.id}' if edited else ''}", controls, error)

    def upload(self):
        name, content = self.form["attachment[]"]
        if len(content) > self.file_bytes:
            return 200, {"files": [{"errors": ["Your file is too large."]}], "generalErrors": False}, {}
        self.session.uploads[name] = content
        return 200, {"files": [{"attachID": int(self.file_id(name, content)), "errors": []}]}, {}

    def refusal_of_form(self, limit):
        if not self.has_session_check():
            return self.error("session_timeout", "Your session timed out while posting.")
        if self.form["seqnum"] in self.session.used_numbers:
            return self.error("error_form_already_submitted", "You already submitted this post!")
        self.session.used_numbers.add(self.form["seqnum"])
        if "msg" in self.query:
            return None
        is_flooding, self.last_wrote[limit] = self.is_flooding(limit), self.clock.now()
        words = f"The last posting from your IP was less than {self.flood_seconds} seconds ago."
        return self.error(f"{limit}_WaitTime_broken", words) if is_flooding else None

    def take_post(self):
        text, pictures = self.form["message"], self.session.uploads
        if "preview" in self.form or self.obstacles & {"locked", "post_captcha"}:
            return self.post_form()
        if self.form.get("last_msg", self.posts[-1].id) != self.posts[-1].id:
            return self.post_form("Warning - while you were typing a new reply has been posted.")
        if len(text) > 20_000:
            return self.post_form("The message exceeds the maximum allowed length (20000 characters).")
        self.session.uploads = {}
        if edited := self.post(self.query.get("msg")):
            keep = [id for name, id in self.request.form() if name == "attach_del[]"]
            kept = [file for file in edited.pictures.items() if not keep or self.file_id(*file) in keep]
            edited.text, edited.pictures = text, dict(kept) | pictures
            return redirect(f"{self.script}?topic={TOPIC}.msg{edited.id}#msg{edited.id}")
        self.post_as(self.us, text, pictures, held="held" in self.obstacles)
        return redirect(f"{self.script}?topic={TOPIC}.new#new")

    def message_feed(self):
        ours = [m for m in self.messages if self.us in (m.author, m.recipient) and not m.is_deleted]
        entries = "".join(
            f"<personal_message><id>{message.id}</id>"
            f'<sent_date UTC="{datetime.fromtimestamp(message.made, UTC):%F %T}"/>'
            f"<body><![CDATA[{escaped(message.text).replace(chr(10), '<br>')}]]></body>"
            f"<sender><name><![CDATA[{escaped(self.names[message.author])}]]></name><id>{message.author}</id></sender>"
            f"<recipient><id>{message.recipient}</id></recipient></personal_message>"
            for message in ours[::-1][: min(int(self.query["limit"]), 255) * self.session.is_member]
        )
        return 200, f'<?xml version="1.0"?><smf:xml-feed xmlns:smf="urn:smf">{entries}</smf:xml-feed>', XML

    def private_messages(self, subaction):
        if "no_messages" in self.obstacles:
            return self.error("cannot_pm_read", "Sorry, you cannot read your personal messages.")
        if subaction == "send2":
            return self.refusal_of_form("pm") or self.take_message()
        if subaction == "send":
            return self.message_form(self.query["u"])
        for message in self.messages_to(self.us):
            message.is_deleted = self.form.get(f"pm_actions[{message.id}]") == "delete"
        if not (self.inbox_limit or "full_inbox" in self.obstacles):
            return self.page("Inbox")
        percent = 100 if "full_inbox" in self.obstacles else 100 * len(self.messages_to(self.us)) / self.inbox_limit
        return self.page(f'<span class="capacity_bar"></span><span>Your inbox is {percent}% full.</span>')

    def message_form(self, member, error=""):
        if (
            sum(m.author == self.us and m.made > self.clock.now() - 3600 for m in self.messages)
            >= self.messages_an_hour
        ):
            return self.error("pm_too_many_per_hour", "You have exceeded the limit of personal messages per hour.")
        name = f'"{self.names[member]}"' if member in self.names else ""
        captcha = '<input name="pm_vv[code]">' * ("message_captcha" in self.obstacles)
        return self.form_page("pm;sa=send2", f'<input name="to" value="{escaped(name)}">{captcha}', error)

    def take_message(self):
        names = re.findall(r'"([^"]+)"', self.form["to"])
        members = {id for id, name in self.names.items() if name in names or id == self.form.get("recipient_to[]")}
        if "message_captcha" in self.obstacles or not self.form["subject"] or members & self.closed_inboxes:
            return self.message_form(None, "The message could not be sent, as their inbox is full.")
        for member in members:
            self.message_from(self.us, self.form["message"], to=member)
        return redirect(f"{self.script}?action=pm;f=inbox;done=sent")
