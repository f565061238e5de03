"""Pages of real sites that the models never saw, served on loopback without their markup."""

import re
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.site import Site, crawl, links, page

from eventspider.training.data.records import read_records, strip_markup
from eventspider.training.evaluate.matching import title_match

CORPUS = Path(__file__).parents[3] / "shared/corpus/dev-events.jsonl.xz"
SITES = 20
ADDRESS = re.compile(r"""\b(?:href|src|http-equiv)\s*=\s*["']?+(?!#)""", re.I)


def neutralised(html):
    """Every link and frame leads under /away/, which robots.txt forbids."""
    return ADDRESS.sub(r"\g<0>/away/", strip_markup(html))


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the corpus in ../shared")
def test_a_crawl_returns_the_events_of_real_pages(tmp_path):
    by_site = defaultdict(list)
    for record in read_records([str(CORPUS)]):
        if record["labelled_by"] == "model" and record["events"]:
            by_site[record["site"]].append(record)
    labels = {}
    with ExitStack() as stack:
        sites = []
        for name in sorted(by_site)[:SITES]:
            records = {f"/{number}": record for number, record in enumerate(by_site[name][:3])}
            pages = {path: neutralised(record["html"]) for path, record in records.items()}
            entrance = {"/": page("Home", links(*pages)), "/robots.txt": "User-agent: *\nDisallow: /away/"}
            sites.append(stack.enter_context(Site(pages | entrance)))
            labels |= {sites[-1].url + path: record["events"] for path, record in records.items()}
        (tmp_path / "sites.txt").write_text("\n".join(site.url for site in sites))
        result = crawl(None, tmp_path, {"EVENTSPIDER_MAX_DEPTH": 1}, sites="sites.txt")
    assert all(set(site.pages) <= set(site.requests) for site in sites)
    assert "eventspider/events/markup" not in result.stats

    def is_found(url, label):  # by month and day: the crawl takes the pages for today's, which can move a yearless date
        events = (event for event in result.events if event["source_url"] == url)
        return any(e["start"][5:10] == label["date"][5:] and title_match(e["title"], label["title"]) for e in events)

    recalls = [sum(is_found(url, label) for label in events) / len(events) for url, events in labels.items()]
    assert sum(recalls) / len(recalls) >= 0.5
