"""The Scrapy components that the events spider adds or replaces."""

from __future__ import annotations

from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.extensions.throttle import AutoThrottle
from scrapy.settings import BaseSettings

from eventspider.crawling.browser.rendering import RenderingMiddleware, find_browser
from eventspider.crawling.downloader.guard import GuardMiddleware
from eventspider.crawling.downloader.logins import LoginMiddleware
from eventspider.crawling.downloader.politeness import PolitenessMiddleware
from eventspider.crawling.downloader.redirects import ReturningRedirectMiddleware, ReturningRefreshMiddleware
from eventspider.crawling.downloader.robots import RobotsMiddleware
from eventspider.crawling.downloader.throttle import Throttle
from eventspider.crawling.downloader.tls import VerifyingHandler, check_ca_file

_DOWNLOADER_MIDDLEWARES = {
    GuardMiddleware: 40,
    RobotsTxtMiddleware: None,
    RobotsMiddleware: 100,
    PolitenessMiddleware: 110,
    LoginMiddleware: 290,
    RenderingMiddleware: 520,
    MetaRefreshMiddleware: None,
    ReturningRefreshMiddleware: 580,
    RedirectMiddleware: None,
    ReturningRedirectMiddleware: 600,
}


def install_components(settings: BaseSettings) -> None:
    """Raises `EventspiderError` for a bad setting."""
    for middleware, priority in _DOWNLOADER_MIDDLEWARES.items():
        settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", middleware, priority)
    settings.setdefault_in_component_priority_dict("EXTENSIONS", AutoThrottle, None)
    settings.setdefault_in_component_priority_dict("EXTENSIONS", Throttle, 0)
    settings.set("CONCURRENT_ITEMS", 1, "addon")  # Scrapy starts this many tasks for each response, needed or not
    if ca_file := settings.get("EVENTSPIDER_CA_FILE"):
        check_ca_file(ca_file)
    settings["DOWNLOAD_HANDLERS"].set("https", VerifyingHandler, "addon")
    if find_browser(settings):
        for scheme in ("http", "https"):
            settings["DOWNLOAD_HANDLERS"].set(scheme, "eventspider.crawling.browser.handler.BrowserHandler", "addon")
        settings.set("PLAYWRIGHT_BROWSER_PROVIDER", "eventspider.crawling.browser.handler.LazyProvider", "addon")
