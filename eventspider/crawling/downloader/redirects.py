"""Redirects and refreshes that lead back to their own page, which Scrapy would drop as duplicates."""

from __future__ import annotations

from typing import Any
from urllib.parse import urldefrag, urlsplit

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware, MetaRefreshMiddleware, RedirectMiddleware
from scrapy.http import HtmlResponse, Response

_REFRESH = "meta refresh"


class _ReturningRedirects(BaseRedirectMiddleware):
    """Cookies that a redirect sets last to the end of its chain, which may come back to where it has been."""

    def _build_redirect_request(self, source_request: Request, response: Response, **changes: Any) -> Request:
        redirected = super()._build_redirect_request(source_request, response, **changes)
        is_same_host = urlsplit(redirected.url).hostname == urlsplit(source_request.url).hostname
        if is_same_host and (cookies := _cookies(redirected, response)):
            redirected.headers["Cookie"] = cookies
        return redirected

    def _redirect(self, redirected: Request, request: Request, reason: Any) -> Request:
        redirected = super()._redirect(redirected, request, reason)
        redirected.dont_filter |= _returns(redirected)
        return redirected


class ReturningRedirectMiddleware(_ReturningRedirects, RedirectMiddleware):
    pass


class ReturningRefreshMiddleware(_ReturningRedirects, MetaRefreshMiddleware):
    """A page that refreshes itself is read, once it has had its first cookie back."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        url = self._refresh_url(request, response)
        if url is None:
            return response
        followed = self._redirect(self._redirect_request_using_get(request, response, url), request, _REFRESH)
        is_repeat = _REFRESH in request.meta.get("redirect_reasons", ())
        if is_repeat and urlsplit(followed.url).path == urlsplit(request.url).path:
            return response
        has_first_cookie = "Cookie" in followed.headers and "Cookie" not in request.headers
        return response if _returns(followed) and not has_first_cookie else followed

    def _refresh_url(self, request: Request, response: Response) -> str | None:
        """Where the page soon leads. Scrapy's own test leaves out a refresh to the page itself."""
        if request.meta.get("dont_redirect") or not isinstance(response, HtmlResponse):
            return None
        refresh = response.meta_refresh
        if refresh is None or refresh.delay >= self._maxdelay:
            return None
        return refresh.url if urlsplit(refresh.url).scheme in ("http", "https") else None


def _returns(redirected: Request) -> bool:
    return urldefrag(redirected.url).url in (urldefrag(url).url for url in redirected.meta["redirect_urls"])


def _cookies(request: Request, response: Response) -> bytes:
    pairs = (request.headers.get("Cookie") or b"").split(b"; ")
    pairs += [header.partition(b";")[0].strip() for header in response.headers.getlist("Set-Cookie")]
    by_name = {pair.partition(b"=")[0]: pair for pair in pairs if b"=" in pair}
    return b"; ".join(by_name.values())
