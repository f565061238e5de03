"""Events as JSON, in the shapes that platforms give them."""

import json
from urllib.parse import parse_qsl, urlsplit

from support.site import Reply, in_days


def json_reply(value):
    return Reply(json.dumps(value), content_type="application/json")


def query_of(path):
    return dict(parse_qsl(urlsplit(path).query))


def by_path(pages):
    """A `Site`'s fallback that looks up a path without its query. A function is given the query."""

    def answer(path):
        found = pages.get(path.partition("?")[0])
        return found(query_of(path)) if callable(found) else found

    return answer


def record(title, ahead, **more):
    """At 19:30, in no zone."""
    return {"title": title, "start": f"{in_days(ahead)}T19:30:00", "end": f"{in_days(ahead)}T21:30:00", **more}


def records(rows):
    return [record(title, ahead, venue="Main Hall") for title, ahead, *_ in rows]


TRIBE_API = "/wp-json/tribe/events/v1/events"
TRIBE_HEAD = '<meta name="tec-api-version" content="v1"><link rel="alternate" href="/wp-json/tribe/events/v1/">'


def tribe_api(site, rows, size=4):
    """The Events Calendar's answers. A row is (title, days ahead, link), and `rows` may be changed later."""

    def answer(query):
        number, count = int(query.get("page", 1)), -(-len(rows) // size)
        events = [
            {
                "id": link,
                "title": title,
                "description": "<p>Join us for a wonderful evening.</p>",
                "url": site.url + link,
                "start_date": f"{in_days(ahead)} 19:30:00",
                "end_date": f"{in_days(ahead)} 21:30:00",
                "timezone": "Europe/London",
                "venue": {"venue": "Main Hall", "city": "Hull"},
            }
            for title, ahead, link in rows[size * (number - 1) : size * number]
        ]
        more = {"next_rest_url": f"{site.url}{TRIBE_API}?page={number + 1}"} if number < count else {}
        return json_reply({"events": events, "total": len(rows), "total_pages": count, **more})

    return answer
