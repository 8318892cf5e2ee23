"""Post through a Discord webhook.

Discord has no idempotency key, and a webhook cannot list its messages, so `Unknown` must not be retried.
"""

import json
import mimetypes
from importlib.metadata import version
from urllib.parse import parse_qsl

from gateway.channels.forum.backends.connection import Connection, json_object
from gateway.channels.forum.outcomes import Failed, Outcome, Posted, Unknown


def post_to_discord(webhook_url: str, text: str, pictures: dict[str, bytes]) -> Outcome:
    address, _, query = webhook_url.strip().partition("?")
    token = address.rstrip("/").rpartition("/")[2]
    discord = Connection("Discord", {"User-Agent": f"DiscordBot (fieldpost, {version('fieldpost')})"}, token)
    payload = {
        "content": text,
        "allowed_mentions": {"parse": []},
        "attachments": [{"id": number, "filename": name} for number, name in enumerate(pictures)],
    }
    parts = [
        ("payload_json", (None, json.dumps(payload).encode(), "application/json")),
        *(
            (f"files[{number}]", (name, content, mimetypes.guess_type(name)[0]))
            for number, (name, content) in enumerate(pictures.items())
        ),
    ]
    try:
        # The address may already name a thread.
        response = discord.request("POST", address, params=dict(parse_qsl(query), wait="true"), files=parts)
    except Failed as failure:
        return failure.outcome
    message_id = json_object(response).get("id")
    return Posted(str(message_id)) if message_id else Unknown("Discord's answer names no message. Check its address.")
