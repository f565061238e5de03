"""The Scrapy components that the events spider adds or replaces."""

from __future__ import annotations

from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.settings import BaseSettings

from eventspider.crawling.guard import GuardMiddleware
from eventspider.crawling.logins import LoginMiddleware
from eventspider.crawling.manners import MannersMiddleware
from eventspider.crawling.redirects import ReturningRedirectMiddleware, ReturningRefreshMiddleware
from eventspider.crawling.rendering import enable_rendering
from eventspider.crawling.robots import RobotsMiddleware
from eventspider.crawling.tls import VerifyingHandler, check_ca_file

_DOWNLOADER_MIDDLEWARES = {
    GuardMiddleware: 40,
    RobotsTxtMiddleware: None,
    RobotsMiddleware: 100,
    MannersMiddleware: 110,
    LoginMiddleware: 290,
    MetaRefreshMiddleware: None,
    ReturningRefreshMiddleware: 580,
    RedirectMiddleware: None,
    ReturningRedirectMiddleware: 600,
}


def install_components(settings: BaseSettings) -> None:
    """Raises `EventspiderError` for a bad setting."""
    for middleware, priority in _DOWNLOADER_MIDDLEWARES.items():
        settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", middleware, priority)
    if ca_file := settings.get("EVENTSPIDER_CA_FILE"):
        check_ca_file(ca_file)
    settings["DOWNLOAD_HANDLERS"].set("https", VerifyingHandler, "addon")
    enable_rendering(settings)
