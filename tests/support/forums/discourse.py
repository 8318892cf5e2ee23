"""A stand-in for a Discourse site, with its default limits for a member who is not staff."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qs, unquote

from tests.support.forums.stand_in import OUR_NAME, PASSWORD, StandIn, StoredPost

TOPIC, CATEGORY = 12, 4
PAGE, LIST_PAGE = 20, 30
NOT_FOUND = 404, {"errors": ["The requested URL or resource could not be found."]}, {}


@dataclass
class Topic:
    id: int
    posts: list = field(default_factory=list)
    readers: set | None = None  # of a private one
    title: str = ""
    external_id: str | None = None
    is_closed: bool = False


def refusal(words):
    return 422, {"action": "create_post", "errors": [words]}, {}


def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


class DiscourseStandIn(StandIn):
    """It also knows the obstacle "held", which shows only on posting."""

    kind = "discourse"
    OBSTACLES = StandIn.OBSTACLES | {"password", "no_thread", "locked", "no_attachments", "no_messages"}

    def __init__(self, *arguments, **options):
        self.topics, self.uploads, self.replies = {TOPIC: Topic(TOPIC)}, {}, {}
        self.hidden, self.whispers = set(), set()  # ids of posts
        self.refusals, self._wrote = 0, float("-inf")  # our 429s
        self.is_staff, self._updated = False, {}
        super().__init__(*arguments, **options)

    def settings(self):
        return {"url": self.url, "api_key": PASSWORD, "username": OUR_NAME, "topic_id": TOPIC}

    def post_as(self, member, text, pictures=None, *, held=False):
        for name, content in (pictures or {}).items():
            text += f"\n\n![{name.rpartition('.')[0]}|600x400]({self._keep(name, content)})"
        id = super().post_as(member, text, pictures, held=held)
        if not held:
            self.topics[TOPIC].posts.append(self.post(id))
        return id

    def approve(self, id):
        """A queued post takes its place in the topic, and its time, only now."""
        super().approve(id)
        self.post(id).made = self.clock.now()
        self.topics[TOPIC].posts.append(self.post(id))

    def edit(self, id, text, *, marked=True):
        super().edit(id, text, marked=marked)
        self._updated[id] = self.clock.now()

    def message_from(self, member, text, to=None, topic=None):
        id = super().message_from(member, text, to)
        (topic or self._new_topic(readers={member, to or self.us})).posts.append(self.messages[-1])
        return id

    def _new_topic(self, **facts):
        id = 1000 + len(self.topics)
        return self.topics.setdefault(id, Topic(id, **facts))

    def _keep(self, name, content):
        self.uploads[file := f"u{len(self.uploads) + 1}.{name.rpartition('.')[2]}"] = name, content
        return f"upload://{file}"

    def respond(self, request):
        if request.path.startswith("/files/"):
            return 200, self.uploads[request.path.rpartition("/")[2]][1], {}
        if request.headers["Api-Key"] != PASSWORD or "password" in self.obstacles:
            words = (
                f"You are not permitted to view that. The API username or key is invalid: {request.headers['Api-Key']}"
            )
            return 403, {"errors": [words], "error_type": "invalid_access"}, {}
        query = parse_qs(request.query)
        match request.method, *unquote(request.path).removesuffix(".json").split("/")[1:]:
            case "GET", "t", "external_id", key:
                id = next((topic.id for topic in self.topics.values() if topic.external_id == key), None)
                return (301, "", {"Location": f"{self.url}/t/a-slug/{id}.json"}) if id else NOT_FOUND
            case "GET", "t", id, *rest if topic := self._topic(int(id)):
                return 200, {"post_stream": self._stream(topic, query)} if rest else self._described(topic, query), {}
            case "GET", "topics", folder, _:
                return 200, self._listing(folder, int(query.get("page", [0])[0])), {}
            case "GET", "u", name if id := self._member_named(name):
                return 200, {"user": self._user(id)}, {}
            case "GET", "user-cards":
                return 200, {"users": [self._user(id) for id in query["user_ids"] if id in self.names]}, {}
            case "GET", "c", id, "show" if id == str(CATEGORY):
                return 200, {"category": {"id": CATEGORY}}, {}
            case "GET", "uploads", "short-url", file if file in self.uploads:
                return 302, "", {"Location": f"{self.url}/files/{file}"}
            case "POST", "uploads":
                if "no_attachments" in self.obstacles:
                    return refusal("Sorry, the file you are trying to upload is not authorized.")
                return 200, {"short_url": self._keep(*dict(request.form())["file"])}, {}
            case "POST", "posts":
                return self._create(json.loads(request.body))
            case method, "posts", id:
                return self._single(id, json.loads(request.body)["post"]["raw"] if method == "PUT" else None)
        return NOT_FOUND

    def _topic(self, id):
        topic = self.topics.get(id)
        return (
            topic
            if topic and (self.us in topic.readers if topic.readers else "no_thread" not in self.obstacles)
            else None
        )

    def _member_named(self, name):
        return next((id for id, known in self.names.items() if known.lower() == name.lower()), None)

    def _user(self, id):
        level = 0 if "no_attachments" in self.obstacles else 2
        may_send = "no_messages" not in self.obstacles
        return {"id": int(id), "username": self.names[id], "trust_level": level, "can_send_private_messages": may_send}

    def _is_open(self, topic):
        return not topic.is_closed and (topic.readers or "locked" not in self.obstacles)

    def _described(self, topic, query):
        details = {"allowed_users": [*map(self._user, topic.readers or ())]}
        return {
            "post_stream": self._stream(topic, query)
            | {"stream": [int(p.id) for p in topic.posts if not p.is_deleted]},
            "highest_post_number": len(topic.posts),
            "archetype": "private_message" if topic.readers else "regular",
            "details": details | ({"can_create_post": True} if self._is_open(topic) else {}),
        }

    def _stream(self, topic, query):
        posts = [post for post in topic.posts[int(query.get("post_number", [0])[0]) :] if not post.is_deleted]
        if "post_ids[]" in query:
            posts = [post for post in posts if post.id in query["post_ids[]"]]
        return {"posts": [self._shown(topic, post, "include_raw" in query) for post in posts[:PAGE]]}

    def _shown(self, topic, post, with_raw):
        answered = self.post(self.replies.get(post.id))
        return {
            "id": int(post.id),
            "topic_id": topic.id,
            "post_number": [one.id for one in topic.posts].index(post.id) + 1,
            "post_type": 4 if post.id in self.whispers else 1,
            "user_id": int(post.author),
            "username": self.names[post.author],
            "created_at": stamp(post.made),
            "updated_at": stamp(self._updated.get(post.id, post.made)),
            "version": 1 + post.is_marked_edited,
            "hidden": post.id in self.hidden,
            "can_edit": post.author == self.us,
            **({"reply_to_user": {"username": self.names[answered.author]}} if answered else {}),
            **({"raw": post.text} if with_raw and post.id not in self.hidden else {}),
        }

    def _listing(self, folder, page):
        """The inbox leaves out a topic until someone else has written in it."""
        is_sent = folder.endswith("-sent")
        ours = [topic for topic in self.topics.values() if self.us in (topic.readers or ())]
        topics = [topic for topic in ours if any((post.author == self.us) == is_sent for post in topic.posts)]
        topics.sort(key=lambda topic: -int(topic.posts[-1].id))
        listed = [
            {"id": topic.id, "highest_post_number": len(topic.posts), "last_posted_at": stamp(topic.posts[-1].made)}
            for topic in topics[page * LIST_PAGE : (page + 1) * LIST_PAGE]
        ]
        more = f"?page={page + 1}" if len(topics) > (page + 1) * LIST_PAGE else None
        return {"topic_list": {"topics": listed, "more_topics_url": more}}

    def _single(self, id, raw):
        for topic in self.topics.values():
            for post in (post for post in topic.posts if post.id == id and not post.is_deleted):
                if raw is None:
                    return 200, self._shown(topic, post, True), {}
                self.edit(id, raw)
                post.pictures = self._pictures_in(raw)
                return 200, {"post": self._shown(topic, post, True)}, {}
        return NOT_FOUND

    def _pictures_in(self, raw):
        return dict(self.uploads[file] for file in re.findall(r"upload://([\w.]+)", raw))

    def _create(self, asked):
        now, raw = self.clock.now(), asked["raw"]
        if now < self._wrote + 5 and not self.is_staff:
            self.refusals += 1
            wait = {"wait_seconds": self._wrote + 5 - now}
            return 429, {"errors": ["You’re replying a bit too quickly."], "extras": wait}, {}
        topic = self._topic(asked.get("topic_id"))
        recipient = self._member_named(asked.get("target_recipients", ""))
        if topic and topic.readers:
            recipient = min(topic.readers - {self.us})
        if words := self._why_refused(asked, topic, recipient):
            return refusal(words)
        self._wrote = now
        post = StoredPost(self.new_id(), self.us, raw, now, self._pictures_in(raw), recipient)
        post.is_held = "held" in self.obstacles and not recipient
        (self.messages if recipient else self.thread).append(post)
        if post.is_held:
            return 200, {"action": "enqueued", "success": True}, {}
        readers = {self.us, recipient} if recipient else None
        topic = topic or self._new_topic(readers=readers, title=asked["title"], external_id=asked.get("external_id"))
        topic.posts.append(post)
        return 200, self._shown(topic, post, True) | {"staff": self.is_staff}, {}

    def _why_refused(self, asked, topic, recipient):
        raw, is_private = asked["raw"], bool(recipient) or "archetype" in asked
        recent = [post.text for post in (*self.thread, *self.messages) if post.made > self.clock.now() - 300]
        taken = {topic.external_id for topic in self.topics.values()}
        reasons = {
            "Perhaps this topic was closed or deleted?": "topic_id" in asked and not (topic and self._is_open(topic)),
            "Sorry, you cannot send a personal message.": is_private and "no_messages" in self.obstacles,
            "That user is not accepting messages.": is_private and (not recipient or recipient in self.closed_inboxes),
            "External has already been taken": asked.get("external_id", 0) in taken,
            "Title is too short": "topic_id" not in asked and len(asked["title"]) < (2 if is_private else 15),
            "Body is too short": len(re.sub(r"<!--.*?-->", "", raw).strip()) < (10 if is_private else 20),
            "Body is too long": len(raw) > 32_000,
            "Body is too similar to what you recently posted": raw in recent,
        }
        return next((words for words, applies in reasons.items() if applies), None)
