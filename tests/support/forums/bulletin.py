"""What the stand-ins for SMF and phpBB share: pages, cookies, and enough BBCode to show a post."""

import html
import re
from http.cookies import SimpleCookie

from tests.support.forums.stand_in import OUR_NAME, PASSWORD, StandIn

TOPIC = 12
HTML = {"Content-Type": "text/html; charset=UTF-8"}


def escaped(text):
    return html.escape(text).replace("&#x27;", "&#39;")


def hidden(fields):
    return "".join(f'<input type="hidden" name="{name}" value="{escaped(str(value))}">' for name, value in fields)


def as_html(source, code_box):
    text = escaped(source).replace("\n", "<br>")
    for pattern, replacement in [
        (r"\[quote [^\]]*link=(\S+)[^\]]*\]", r'<blockquote><cite><a href="?\1">Quote</a></cite>'),
        (r"\[url=(.*?)\](.*?)\[/url\]", r'<a href="\1">\2</a>'),
        (r"\[quote[^\]]*\]", "<blockquote><cite>Quote</cite>"),
        (r"\[/quote\]", "</blockquote>"),
        (r"\[code\](.*?)\[/code\]", lambda found: code_box(found[1])),
        (r"\[(/?)([bis])\]", r"<\1\2>"),
        (r"\[/?(size|color|nobbc|member)[^\]]*\]", ""),
        (r":\)", '<img class="smiley smilies" alt=":)" src="smile.gif">'),
    ]:
        text = re.sub(pattern, replacement, text)
    return text


def cookies_of(request):
    return {name: morsel.value for name, morsel in SimpleCookie(request.headers.get("Cookie", "")).items()}


def redirect(url, **cookies):
    return 302, "", [("Location", url), *(("Set-Cookie", f"{name}={value}; path=/") for name, value in cookies.items())]


class BulletinStandIn(StandIn):
    OBSTACLES = frozenset(
        {
            *("password", "login_captcha", "challenge", "theme", "no_thread", "post_captcha"),
            *("locked", "held", "no_attachments", "no_messages", "full_inbox"),
        }
    )
    page_size: int
    flood_seconds: int
    file_bytes: int

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.sessions = {}  # clear it to end them
        self.logins = []  # each password that was tried
        self.files = {}  # from an id to the name and bytes
        self.last_wrote = {}

    def settings(self):
        return {"url": self.url, "username": OUR_NAME, "password": PASSWORD, "topic_id": TOPIC}

    def takes_password(self, name, password):
        self.logins.append(password)
        return (name, password) == (OUR_NAME, PASSWORD) and "password" not in self.obstacles

    def is_flooding(self, limit):
        return self.clock.now() - self.last_wrote.get(limit, 0) < self.flood_seconds

    def shown_to_us(self):
        return [post for post in self.thread if not post.is_deleted and (not post.is_held or post.author == self.us)]

    def page_from(self, start):
        """The posts of the page that holds this place in the thread, and the places of the pages on either side.

        Past the end of a full last page, SMF gives an empty one.
        """
        posts = self.shown_to_us()
        start = min(start, len(posts) - (self.kind != "smf")) // self.page_size * self.page_size
        sides = {"prev": start - self.page_size, "next": start + self.page_size}
        return posts[start : start + self.page_size], {k: at for k, at in sides.items() if 0 <= at < len(posts)}

    def file_id(self, name, content):
        id = next((id for id, file in self.files.items() if file == (name, content)), None) or self.new_id()
        self.files[id] = (name, content)
        return id

    def download(self, id):
        if id not in self.files:
            return 404, "<html>No such file</html>", HTML
        return 200, self.files[id][1], {"Content-Type": "application/octet-stream"}
