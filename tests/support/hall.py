"""A hall's pages without markup, for the models to read. A row is (title, days ahead, link or None)."""

from support.site import in_days

TITLES = [
    "Harbour Folk Night",
    "Life Drawing Class",
    "Family Lantern Workshop",
    "Marlow Quartet",
    "Comedy Club Live",
    "Spring Craft Fair",
    "Poetry Open Mic",
    "Swing Dance Social",
]
ROWS = [(title, 10 + 3 * number, None) for number, title in enumerate(TITLES)]
LINKED = [(title, ahead, f"/events/{number}") for number, (title, ahead, _) in enumerate(ROWS)]
NEXT = '<a rel="next" href="/?page=2">Next</a>'


def names(rows):
    return sorted(title for title, *_ in rows)


def in_words(ahead):
    day = in_days(ahead)
    return f"{day:%A} {day.day} {day:%B %Y}"


def page(title, body, head=""):
    return (
        f'<!doctype html><html lang="en-GB"><head><title>{title} | Corn Exchange</title>{head}</head>'
        f'<body><nav><a href="/">Home</a></nav><main><h1>{title}</h1>{body}</main>'
        "<footer>Corn Exchange, 1 Market Place, Hull HU1 1RQ</footer></body></html>"
    )


def listing(rows, more="", head="", venues=None):
    cards = "".join(
        f'<li class="event"><h3>{f"<a href={link}>{title}</a>" if link else title}</h3>'
        f'<p class="date">{in_words(ahead)}, 7:30pm</p><p class="venue">{venue}</p></li>'
        for (title, ahead, link), venue in zip(rows, venues or ["Main Hall"] * len(rows), strict=True)
    )
    return page("What's on", f'<ul class="events">{cards}</ul>{more}', head)


def single(title, ahead, head=""):
    facts = f'<p class="date">{in_words(ahead)}, 7:30pm</p><p class="venue">Venue: Main Hall, 1 Market Place, Hull</p>'
    return page(title, f"{facts}<p>Join us for a wonderful evening. Tickets £12.</p>", head)


def with_pages(rows):
    return {"/": listing(rows), **{link: single(title, ahead) for title, ahead, link in rows}}
