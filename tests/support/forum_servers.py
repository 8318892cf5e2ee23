"""Stand-ins for a Discord webhook and a Discourse site, on loopback."""

import json
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

SECRET = "s3cret-token"
HANG_UP = "take the post, then hang up"
STALL = "take the post, then say nothing"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        forum = self.server
        url = urlsplit(self.path)
        self.route, self.query = url.path, parse_qs(url.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        mishap = forum.mishaps.pop(self.route, None)
        status, body, headers = mishap if isinstance(mishap, tuple) else forum.respond(self)
        if mishap == STALL:
            forum.closing.wait(5)
        if mishap in (HANG_UP, STALL):
            return
        content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = answer

    def form(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = message_from_bytes(head + self.body, policy=policy.HTTP).iter_parts()
        return {part.get_param("name", header="content-disposition"): part.get_payload(decode=True) for part in parts}

    def log_message(self, *_):
        pass


class Forum(ThreadingHTTPServer):
    """`mishaps` maps a path to what befalls its next request: HANG_UP, STALL or (status, body, headers)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts, self.uploads, self.mishaps = [], [], {}
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Discord(Forum):
    path = f"/api/webhooks/1/{SECRET}"

    def respond(self, request):
        if request.route != self.path:
            return 404, {"message": f"Unknown Webhook {request.route}"}, {}
        if not request.headers["User-Agent"].startswith("DiscordBot ("):
            return 403, "blocked", {}
        form = request.form()
        payload = json.loads(form.pop("payload_json"))
        if len(payload["content"]) > 2000:
            return 400, {"message": "Invalid Form Body"}, {}
        self.posts.append(payload | {"files": form, "query": request.query})
        return (200, {"id": str(len(self.posts))}, {}) if request.query.get("wait") == ["true"] else (204, "", {})


class Discourse(Forum):
    def respond(self, request):
        if request.headers["Api-Key"] != SECRET or not request.headers["Api-Username"]:
            return 403, {"errors": [f"Invalid key {request.headers['Api-Key']}"]}, {}
        match request.route.removesuffix(".json").split("/")[1:]:
            case ["uploads"]:
                form = request.form()
                if form["upload_type"] != b"composer":
                    return 400, {}, {}
                self.uploads.append(form["file"])
                return 200, {"short_url": f"upload://u{len(self.uploads)}.png"}, {}
            case ["posts"]:
                return self.create(json.loads(request.body))
            case ["t", "external_id", key] if topic_id := self.topic_with(key):
                return 301, "", {"Location": f"{self.url}/t/a-slug/{topic_id}.json"}
            case ["t", topic_id, *_] if topic_id.isdigit():
                return 200, {"post_stream": self.stream(int(topic_id), request.query)}, {}
        return 404, {"errors": ["Not found"]}, {}

    def topic_with(self, key):
        return next((post["topic_id"] for post in self.posts if post.get("external_id") == key), None)

    def create(self, post):
        if "topic_id" not in post and len(post["title"]) < 15:
            return 422, {"errors": ["Title is too short (minimum is 15 characters)"]}, {}
        if "external_id" in post and self.topic_with(post["external_id"]):
            return 422, {"errors": ["External has already been taken"]}, {}
        self.posts.append({"id": len(self.posts) + 1, "topic_id": len(self.posts) + 100} | post)
        return 200, self.posts[-1], {}

    def stream(self, topic_id, query):
        posts = [post for post in self.posts if post["topic_id"] == topic_id]
        shown = [post for post in posts if str(post["id"]) in query.get("post_ids[]", [])] or posts[:20]
        fields = ("id", "raw") if "include_raw" in query else ("id",)
        return {"stream": [post["id"] for post in posts], "posts": [{f: post[f] for f in fields} for post in shown]}
