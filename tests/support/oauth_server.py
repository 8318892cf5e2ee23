"""An OAuth2 provider on loopback that checks PKCE, and whose refresh tokens work only once."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from urllib.parse import parse_qsl, urlencode


class OAuthServer(TCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Endpoints)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.access_token, self.refresh_token, self.expires_in = "secret", "refresh-0", 3600
        self.consents, self.is_down = True, False
        self.consent_request, self.grants = {}, 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings_table(self):
        return f'[oauth]\nclient_id = "club"\nauthorize_url = "{self.url}/authorize"\ntoken_url = "{self.url}/token"\n'

    def accepts(self, form):
        if form["grant_type"] == "refresh_token":
            return form["refresh_token"] == self.refresh_token
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        return (
            form["code"] == "the-code"
            and form["redirect_uri"] == self.consent_request["redirect_uri"]
            and base64.urlsafe_b64encode(digest).decode().rstrip("=") == self.consent_request["code_challenge"]
        )

    def grant(self):
        self.grants += 1
        self.refresh_token = f"refresh-{self.grants}"
        return {"access_token": self.access_token, "refresh_token": self.refresh_token, "expires_in": self.expires_in}


class _Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.consent_request = asked = dict(parse_qsl(self.path.partition("?")[2]))
        outcome = {"code": "the-code"} if self.server.consents else {"error": "access_denied"}
        back = asked["redirect_uri"].replace("localhost", "127.0.0.1")
        self._answer(302, "", Location=f"{back}/?{urlencode({**outcome, 'state': asked['state']})}")

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.server.is_down:
            self._answer(503, "<h1>Down for maintenance</h1>")
        elif form["client_id"] == "club" and self.server.accepts(form):
            self._answer(200, json.dumps(self.server.grant()))
        else:
            self._answer(400, json.dumps({"error": "invalid_grant", "error_description": "Expired\r\nor revoked."}))

    def _answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
