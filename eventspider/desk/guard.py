"""Who may use the desk: a browser on this computer that has the token, and only from the desk's own pages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from secrets import compare_digest, token_urlsafe
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Request, Response
from werkzeug.utils import redirect

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
"""With any port, as SSH may forward another."""
_TOKEN_BYTES = 18
_ADVICE = "Paste the address that `eventspider review` printed into the address bar. It is new at every start."


class Guard:
    """WSGI middleware. The token is the first part of every path: a cookie would go to the host's other ports too."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.token = token_urlsafe(_TOKEN_BYTES)
        self.single_use_token: str | None = token_urlsafe(_TOKEN_BYTES)
        """Leads to `token`, once."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._responder(environ)(environ, start_response)

    def _responder(self, environ: WSGIEnvironment) -> WSGIApplication:
        headers = Request(environ).headers
        host = headers.get("Host", "")
        if not _LOOPBACK.fullmatch(host):
            return _refusal("The desk answers only as 127.0.0.1 or localhost.")
        is_own_origin = headers.get("Origin") in (None, f"http://{host}")
        if not is_own_origin or headers.get("Sec-Fetch-Site") not in (None, "none", "same-origin"):
            return _refusal("The desk takes no request from another site's page.")
        given = (shift_path_info(environ) or "").encode()
        if compare_digest(given, self.token.encode()):
            return self._app
        if self.single_use_token and compare_digest(given, self.single_use_token.encode()):
            self.single_use_token = None
            return redirect(f"/{self.token}/")
        return _refusal("This address lacks the desk's token.")


def _refusal(reason: str) -> Response:
    return Response(f"{reason} {_ADVICE}\n", status=403, mimetype="text/plain")
