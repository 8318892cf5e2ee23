"""A stand-in for Discord's REST API, with a bot's channel and a webhook. It keeps the traps of the real one."""

import json
import re
from datetime import UTC, datetime
from urllib.parse import parse_qsl

from tests.support.forums.stand_in import OUR_NAME, PASSWORD, StandIn

GUILD, CHANNEL, OUR_ROLE = "7", "8", "9"
VIEW, SEND, ATTACH, HISTORY = 1 << 10, 1 << 11, 1 << 15, 1 << 16
DENIED_BY = {"locked": SEND, "no_attachments": ATTACH, "no_history": HISTORY}
BUCKET, BUCKET_SECONDS = 5, 5


def error(status, code, message, **more):
    return status, {"code": code, "message": message, **more}, {}


class DiscordStandIn(StandIn):
    kind = "discord"
    OBSTACLES = StandIn.OBSTACLES | {"password", "no_thread", "no_content", "locked", "no_attachments"}
    webhook_path = f"/api/webhooks/1/{PASSWORD}"

    def __init__(self, *arguments, **options):
        self.replies, self.bots = {}, set()  # the message that each answers; the members who are bots
        self.payloads, self.nonces = {}, {}
        self.opened, self.refusals = [], 0  # when each direct channel was asked for; our 429s
        self._used = {}
        super().__init__(*arguments, **options)
        self.bots.add(self.us)

    def settings(self):
        return {"bot_token": PASSWORD, "channel_id": CHANNEL, "api_url": f"{self.url}/api/v10"}

    def respond(self, request):
        if not request.headers["User-Agent"].startswith("DiscordBot ("):
            return error(403, 40333, "internal network error")
        if request.path.startswith("/attachments/"):
            return self._attachment(request)
        if request.path.startswith("/api/webhooks/"):
            return self._webhook(request)
        if request.headers["Authorization"] != f"Bot {PASSWORD}" or "password" in self.obstacles:
            return error(401, 0, "401: Unauthorized")
        match request.method, *request.path.split("/")[3:]:
            case "GET", "users", "@me":
                return 200, self._user(self.us), {}
            case "GET", "applications", "@me":
                return 200, {"flags": 0 if "no_content" in self.obstacles else 1 << 19}, {}
            case "GET", "guilds", _, "roles":
                ours = {"id": OUR_ROLE, "permissions": str(ATTACH), "tags": {"bot_id": self.us}}
                return 200, [{"id": GUILD, "permissions": str(VIEW | SEND | HISTORY)}, ours], {}
            case "GET", "guilds", _, "members", _:
                return 200, {"roles": [OUR_ROLE]}, {}
            case "POST", "users", "@me", "channels":
                return self._open(json.loads(request.body)["recipient_id"])
            case method, "channels", channel, *rest:
                return self._limited(method, channel) or self._with_allowance(request, channel, rest)
        return error(404, 0, "404: Not Found")

    def _open(self, member):
        self.opened.append(self.clock.now())
        if len([at for at in self.opened if at > self.clock.now() - 2]) > 3:
            return error(400, 40003, "You are opening direct messages too fast")
        return (
            (200, {"id": f"5{member}", "type": 1}, {})
            if member in self.names
            else error(400, 50033, "Invalid Recipient(s)")
        )

    def _limited(self, method, channel):
        now = self.clock.now()
        used, renews = self._used.get((method, channel), (0, 0))
        self._used[method, channel] = used, renews = (used + 1, renews) if now < renews else (1, now + BUCKET_SECONDS)
        if used > BUCKET:
            self.refusals += 1
            return error(429, 0, "You are being rate limited.", retry_after=renews - now)
        return None

    def _with_allowance(self, request, channel, rest):
        status, body, _ = self._channel(request, channel, rest)
        used, renews = self._used[request.method, channel]
        return (
            status,
            body,
            {"X-RateLimit-Remaining": BUCKET - used, "X-RateLimit-Reset-After": renews - self.clock.now()},
        )

    def _channel(self, request, channel, rest):
        member = channel[1:] if channel != CHANNEL else None
        if member not in self.names and (member or "no_thread" in self.obstacles):
            return error(404, 10003, "Unknown Channel")
        direct = [one for one in self.messages if {one.author, one.recipient} == {member, self.us}]
        posts = direct if member else self.posts
        is_hidden = not member and "no_history" in self.obstacles
        match request.method, *rest:
            case ("GET",):
                denied = sum(bit for obstacle, bit in DENIED_BY.items() if obstacle in self.obstacles)
                overwrites = [{"id": OUR_ROLE, "type": 0, "allow": "0", "deny": str(denied)}]
                facts = {"id": channel, "type": 0, "guild_id": GUILD, "permission_overwrites": overwrites}
                return 200, facts | {"last_message_id": self.thread[-1].id}, {}
            case "GET", "messages":
                return 200, [] if is_hidden else [*map(self._message, _page(posts, dict(parse_qsl(request.query))))], {}
            case "POST", "messages":
                return self._create(request, member)
            case "GET", "messages", _ if is_hidden:
                return error(403, 50001, "Missing Access")
            case method, "messages", id if post := next((post for post in posts if post.id == id), None):
                return self._edit(request, post) if method == "PATCH" else (200, self._message(post), {})
        return error(404, 10008, "Unknown Message")

    def _create(self, request, member):
        payload, files = _content(request)
        if len(payload["content"]) > 2000 or len(payload.get("nonce", "")) > 25:
            return error(400, 50035, "Invalid Form Body")
        if member in self.closed_inboxes:
            return error(403, 50007, "Cannot send messages to this user")
        if not member and ("locked" in self.obstacles or (files and "no_attachments" in self.obstacles)):
            return error(403, 50013, "Missing Permissions")
        id, at = self.nonces.get(payload.get("nonce"), (None, 0))
        if not (payload.get("enforce_nonce") and at > self.clock.now() - 120):
            text = payload["content"]
            id = self.message_from(self.us, text, member) if member else self.post_as(self.us, text, files)
            self.payloads[id], self.nonces[payload.get("nonce")] = payload, (id, self.clock.now())
        return 200, {"id": id}, {}

    def _edit(self, request, post):
        if post.author != self.us:
            return error(403, 50005, "Cannot edit a message authored by another user")
        self.payloads[post.id], files = payload, _ = _content(request)
        self.edit(post.id, payload["content"])
        post.pictures = files if "attachments" in payload else post.pictures | files
        return 200, self._message(post), {}

    def _webhook(self, request):
        if request.path != self.webhook_path:
            return error(404, 10015, f"Unknown Webhook {request.path}")
        if request.method == "GET":
            return 200, {"id": "1"}, {}
        answer = self._create(request, None)
        return answer if "wait=true" in request.query else (204, "", {})

    def _attachment(self, request):
        id, name = request.path.split("/")[2:]
        post = self.post(id)
        assert "Authorization" not in request.headers
        return (200, post.pictures[name], {}) if post and name in post.pictures else (404, "", {})

    def _user(self, id):
        name = self.names[id]
        handle = {"username": name} if name == OUR_NAME else {"username": name.lower(), "global_name": name}
        return {"id": id, "bot": id in self.bots, **handle}

    def _message(self, post):
        made = datetime.fromtimestamp(post.made, UTC).isoformat()
        mentioned = [id for id in re.findall(r"<@!?(\d+)>", post.text) if id in self.names]
        is_shown = "no_content" not in self.obstacles or post.recipient or self.us in (post.author, *mentioned)
        files = [{"filename": name, "url": f"{self.url}/attachments/{post.id}/{name}?ex=1"} for name in post.pictures]
        answered = self.post(self.replies.get(post.id))
        return {
            "id": post.id,
            "type": 19 if answered else 0,
            "author": self._user(post.author),
            "content": post.text if is_shown else "",
            "attachments": files if is_shown else [],
            "embeds": self.payloads.get(post.id, {}).get("embeds", []),
            "timestamp": made,
            "edited_timestamp": made if post.is_marked_edited else None,
            "mentions": [*map(self._user, mentioned)],
            "mention_roles": re.findall(r"<@&(\d+)>", post.text),
            "referenced_message": answered and self._message(answered),
        }

    def edit(self, id, text, *, marked=True):
        super().edit(id, text)  # Discord marks every edit


def _page(posts, query):
    limit = int(query.get("limit", 50))
    if "after" in query:
        return [post for post in posts if int(post.id) > int(query["after"])][:limit][::-1]
    return [post for post in posts if int(post.id) < float(query.get("before", "inf"))][-limit:][::-1]


def _content(request):
    if "multipart" not in request.headers["Content-Type"]:
        return json.loads(request.body), {}
    form = dict(request.form())
    return json.loads(form.pop("payload_json")), dict(form.values())
