import pytest
from support.site import Site, crawl, event_page, links, page, redirect

from eventspider.crawling.downloader.addresses import AddressRule, is_public

NOT_PUBLIC = """
    127.0.0.1 127.8.9.10 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 240.0.0.1
    255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1
    ::10.0.0.1 2002:a00:1::
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_public_addresses(address):
    assert is_public(address)


def test_only_a_start_host_may_be_private():
    rule = AddressRule(["http://intranet.example/events"])
    assert rule.allows("intranet.example", "10.0.0.1")
    assert rule.allows("other.example", "93.184.216.34")
    assert not rule.allows("other.example", "10.0.0.1")
    assert not rule.allows("sub.intranet.example", "10.0.0.1")


def test_a_page_cannot_send_the_crawler_to_another_local_server(tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(event_page("On Disk"))
    with Site(fallback=event_page("Private"), host="127.0.0.2") as private, Site(fallback=page("Named")) as named:
        by_name = named.url.replace("127.0.0.1", "localhost")
        frames = "".join(f'<iframe src="{url}/calendar"></iframe>' for url in (private.url, by_name, secret.as_uri()))
        targets = links(f"{private.url}/events", f"{private.url}/all.ics", "/events/a", "/b.ics", "/events/c")
        pages = {
            "/robots.txt": f"Sitemap: {private.url}/sitemap.xml",
            "/": event_page("Public Talk", extra=frames + targets),
            "/events/a": redirect(f"{private.url}/a"),
            "/b.ics": redirect(f"{private.url}/b.ics"),
            "/events/c": redirect(secret.as_uri()),
        }
        with Site(pages) as site:
            result = crawl(site.url, tmp_path)
    assert result.titles == {"Public Talk"}
    assert private.requests == named.requests == []
    assert result.stats["eventspider/failed/refused"] == 6


def test_a_start_url_and_robots_txt_cannot_redirect_there_either(tmp_path):
    with (
        Site(fallback=event_page("Private"), host="127.0.0.2") as private,
        Site(fallback=redirect(private.url)) as site,
    ):
        result = crawl(site.url, tmp_path)
    assert private.requests == []
    assert "refused (127.0.0.2 is not a public address)" in result.log
