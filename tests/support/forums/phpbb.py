"""A stand-in for phpBB 3.3, as an ordinary member meets it, traps included."""

import re
import secrets
from datetime import UTC, datetime
from urllib.parse import parse_qsl

from tests.support.forums.bulletin import HTML, TOPIC, BulletinStandIn, as_html, cookies_of, escaped, hidden, redirect

CODE_BOX = '<div class="codebox"><p>Code: Select all</p><pre><code>{}</code></pre></div>'


class PhpBBStandIn(BulletinStandIn):
    kind = "phpbb"
    page_size, flood_seconds, file_bytes = 10, 15, 256 * 1024
    inbox_limit = 50
    remembered = "a-lasting-login"  # change it, and the lasting cookie no longer renews a session

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.delivered = set()  # the messages that have a place in our inbox
        self.kept_back = set()
        self.moved = set()  # posts that are now in another topic

    def respond(self, request):
        cookies = cookies_of(request)
        self.is_member = cookies.get("board_k") == self.remembered and "board_sid" in cookies
        self.query, self.pairs = dict(parse_qsl(request.query)), request.form()
        self.form, self.address = dict(self.pairs), f".{request.path}?{escaped(request.query)}"
        status, body, headers = self.route(request.path, self.query.get("mode"))
        if not self.is_member:
            headers = [*dict(headers).items(), ("Set-Cookie", "board_u=1"), ("Set-Cookie", "board_sid=guest")]
        return status, body, headers

    def route(self, path, mode):
        match path, mode:
            case "/viewtopic.php", _:
                return self.topic()
            case "/ucp.php", "login" if self.form:
                return self.log_in()
            case _ if not self.is_member:
                return self.login_form()
            case "/download/file.php", _:
                return self.download(self.query["id"])
            case "/posting.php", _:
                return self.posting(mode)
            case "/ucp.php", "membership":
                return self.page('<a class="forumtitle">Newly registered users</a>' * ("held" in self.obstacles))
            case "/ucp.php", "compose" if "no_messages" in self.obstacles:
                return self.form_page("viewfolder", "<p><strong>You are not authorised to send messages.</strong></p>")
            case "/ucp.php", "compose":
                return self.compose()
            case "/ucp.php", _:
                return self.message() if "p" in self.query else self.folder(self.query["folder"])
        return self.notice("The requested page could not be found.", 404)

    def page(self, body, status=200):
        return status, f"<html><body>{body}</body></html>", HTML

    def notice(self, words, status=200):
        return self.page(f'<div class="panel" id="message"><h2>Information</h2><p>{words}</p></div>', status)

    def form_page(self, id, controls, error=""):
        token = hidden([("creation_time", int(self.clock.now())), ("form_token", secrets.token_hex(4))])
        error = error and f'<p class="error">{error}</p>'
        return self.page(f'<form id="{id}" action="{self.address}">{error}{controls}{token}</form>')

    def form_error(self):
        is_old_enough = int(self.form.get("creation_time", 2**40)) < int(self.clock.now())
        return "" if is_old_enough else "The submitted form was invalid. Try submitting again."

    def login_form(self, error=""):
        captcha = '<input name="confirm_code">' * bool(error and "login_captcha" in self.obstacles)
        return self.form_page("login", f'<input name="username"><input name="password">{captcha}', error)

    def log_in(self):
        if "login_captcha" in self.obstacles:
            return self.login_form("You exceeded the maximum allowed number of login attempts.")
        if self.form_error() or not self.takes_password(self.form["username"], self.form["password"]):
            return self.login_form(self.form_error() or "You have specified an incorrect password.")
        self.is_member = True
        return redirect("./index.php", board_u=self.us, board_k=self.remembered, board_sid=secrets.token_hex(8))

    def link_to(self, member):
        if not member:
            return '<span class="username">A guest</span>'
        url = f"./memberlist.php?mode=viewprofile&amp;u={member}"
        return f'<a href="{url}" class="username">{escaped(self.names[member])}</a>'

    def topic(self):
        if self.query.get("t") != str(TOPIC) or "no_thread" in self.obstacles:
            return self.notice("The requested topic does not exist.", 404)
        if self.query.get("p") in self.moved:
            others = [post for post in self.thread if post.id in self.moved]
            return self.page(f'<link rel="canonical" href="./viewtopic.php?t=99">{"".join(map(self.shown, others))}')
        places = {post.id: at for at, post in enumerate(self.shown_to_us())}
        posts, sides = self.page_from(places.get(self.query.get("p"), int(self.query.get("start", 0))))
        links = [f'<a rel="{side}" href="./viewtopic.php?t={TOPIC}&amp;start={at}"></a>' for side, at in sides.items()]
        return self.page("".join([*links, *map(self.shown, posts)]))

    def shown(self, post):
        images = [
            f'<dl class="file"><img src="./download/file.php?id={self.file_id(*file)}" alt="{escaped(file[0])}">'
            f"Viewed {len(self.requests)} times</dl>"
            for file in reversed(post.pictures.items())
        ]
        body = re.sub(
            r"\[attachment=(\d)\].*?\[/attachment\]",
            lambda found: f'<div class="inline-attachment">{images[int(found[1])]}</div>',
            as_html(post.text, CODE_BOX.format),
        )
        notices = '<div class="notice">Last edited</div>' * post.is_marked_edited
        notices += '<p class="post-notice unapproved">This post is not yet approved.</p>' * post.is_held
        return (
            f'<div id="p{post.id}" class="{"card" if "theme" in self.obstacles else "post"}"><div class="postbody">'
            f'<p class="author">by {self.link_to(post.author)}'
            f'<time datetime="{datetime.fromtimestamp(int(post.made), UTC).isoformat()}">Today</time></p>'
            f'<div class="content">{body}</div>{"".join(image for image in images if image not in body)}{notices}'
            '<div class="signature">concede</div></div></div>'
        )

    def quoting(self, post):
        text = re.sub(r"\[attachment=\d\].*?\[/attachment\]", "", post.text)
        quoted = f"[quote={self.names.get(post.author)} time={int(post.made)} user_id={post.author or 1}]{text}[/quote]"
        return self.form_page("postform", f'<textarea id="message" name="message">{escaped(quoted)}\n</textarea>')

    def posting(self, mode):
        post = self.post(self.query.get("p"))
        if "locked" in self.obstacles:
            return self.notice("This topic is locked, you cannot edit posts or make further replies.")
        if mode != "reply" and not post:
            return self.notice("The requested post does not exist.", 404)
        if mode == "quote":
            return self.quoting(post)
        files = [self.files[id] for name, id in self.pairs if name.endswith("[attach_id]")]  # the newest first
        if not self.form:
            return self.post_form(list(reversed(post.pictures.items())) if post else [])
        if error := self.form_error():
            return self.post_form(files, error)
        if "delete_file[0]" in self.form:
            return self.post_form(files[1:])
        if "add_file" in self.form:
            if len(self.form["fileupload"][1]) > self.file_bytes or len(files) == 3:
                return self.post_form(files, "The file is too big, or there are too many.")
            return self.post_form([self.form["fileupload"], *files])
        return self.take_post(post, files)

    def post_form(self, files, error=""):
        fields = [("subject", "Re: The campaign"), ("topic_cur_post_id", self.posts[-1].id)]
        for number, file in enumerate(files):
            key = f"attachment_data[{number}]"
            fields += [(f"{key}[attach_id]", self.file_id(*file)), (f"{key}[real_filename]", file[0])]
        controls = '<input type="file" name="fileupload">' * ("no_attachments" not in self.obstacles)
        controls += '<input name="confirm_code">' * ("post_captcha" in self.obstacles)
        return self.form_page("postform", f'<textarea name="message"></textarea>{hidden(fields)}{controls}', error)

    def error_in_text(self, is_edit=False):
        if not is_edit and self.is_flooding("all"):
            return "You cannot make another post so soon after your last."
        return "Your message contains too many characters." if len(self.form["message"]) > 60_000 else ""

    def take_post(self, edited, files):
        is_overtaken = self.form.get("topic_cur_post_id", self.posts[-1].id) != self.posts[-1].id
        if (error := self.error_in_text(bool(edited))) or is_overtaken or "post" not in self.form:
            return self.post_form(files, error)
        if edited:
            edited.text, edited.pictures = self.form["message"], dict(reversed(files))
            return redirect(f"./viewtopic.php?p={edited.id}#p{edited.id}")
        self.last_wrote["all"] = self.clock.now()
        id = self.post_as(self.us, self.form["message"], reversed(files), held="held" in self.obstacles)
        if "held" in self.obstacles:
            return self.notice("This message has been submitted successfully, but it will need to be approved.")
        return redirect(f"./viewtopic.php?p={id}#p{id}")

    def compose(self):
        if self.query.get("action") == "quote":
            return self.quoting(self.stored_message())
        member = self.query.get("u")
        is_open = member in self.names and member not in self.closed_inboxes
        controls = hidden([(f"address_list[u][{member}]", "to")] * is_open)
        if not self.form or (error := self.form_error() or self.error_in_text()):
            return self.form_page("postform", controls, error if self.form else "")
        self.last_wrote["all"] = self.clock.now()
        id = self.message_from(self.us, self.form["message"], to=member)
        return self.notice(f'Sent.<br><a href="./ucp.php?i=pm&amp;mode=view&amp;p={id}">View your message</a>')

    def stored_message(self):
        return next(message for message in self.messages if message.id == self.query["p"])

    def message(self):
        message = self.stored_message()
        quote = f"./ucp.php?i=pm&amp;mode=compose&amp;action=quote&amp;f=0&amp;p={message.id}"
        return self.page(
            f'<div class="postbody"><ul class="post-buttons"><a href="{quote}"></a></ul>'
            f'<p class="author">From {self.link_to(message.author)} to {self.link_to(message.recipient)}</p>'
            f'<div class="content">{as_html(message.text, CODE_BOX.format)}</div></div>'
        )

    def folder(self, name):
        marked = [id for key, id in self.pairs if key == "marked_msg_id[]"]
        if marked and self.form.get("confirm") != "Oui":
            return self.form_page("confirm", f'{hidden(self.pairs)}<input type="submit" name="confirm" value="Oui">')
        for message in self.messages:
            message.is_deleted |= message.id in marked
        self.deliver()
        sent = [message for message in self.messages if message.author == self.us]
        listed = {"inbox": self.inbox(), "outbox": sent[-1:], "sentbox": sent[:-1]}[name][::-1]
        start = int(self.query.get("start", 0))
        rows = "".join(
            f'<li><a href="./ucp.php?i=pm&amp;mode=view&amp;f=0&amp;p={message.id}">A subject</a>'
            f"{self.link_to(message.author if name == 'inbox' else message.recipient)}</li>"
            for message in listed[start : start + 25]
        )
        here = f"./ucp.php?i=pm&amp;folder={name}"
        links = f'<a rel="next" href="{here}&amp;start={start + 25}"></a>' * (start + 25 < len(listed))
        links += f'<a href="{here}&amp;release=1"></a>' * bool(self.kept_back or "full_inbox" in self.obstacles)
        gauge = f"<p>Folder is filling ({len(listed)} out of {self.inbox_limit} messages stored)</p>"
        return self.form_page("viewfolder", f'{gauge}{links}<ul class="pmlist">{rows}</ul>')

    def inbox(self):
        return [message for message in self.messages_to(self.us) if message.id in self.delivered]

    def deliver(self):
        """All that are new or none, unless the inbox is empty. Those that are kept back wait to be released."""
        if "release" in self.query:
            self.kept_back.clear()
        new = {message.id for message in self.messages_to(self.us)} - self.delivered - self.kept_back
        has_room = not self.inbox() or len(self.inbox()) + len(new) <= self.inbox_limit
        (self.delivered if has_room else self.kept_back).update(new)
