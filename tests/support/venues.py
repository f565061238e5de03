"""A small venue's site, for crawls."""

from support.site import event_page, in_days, links, list_page, page

ACTS = [
    "Winter Ceilidh",
    "Organ Recital",
    "Seed Swap",
    "Poetry Slam",
    "Brass Band Gala",
    "Repair Cafe",
    "Salsa Social",
    "Chess Tournament",
    "Lantern Parade",
    "Fossil Hunt",
    "Cider Tasting",
    "Puppet Theatre",
    "Star Party",
    "Life Drawing",
    "Vinyl Fair",
    "Gospel Choir",
    "Bat Walk",
    "Improv Jam",
    "Kite Festival",
    "Silent Film Night",
]


def venue(titles, listing="/whats-on"):
    """A home page, an about page, a list, and a page for each event."""
    rows = [(title, in_days(10 + number), f"/e/{number}") for number, title in enumerate(titles)]
    return {
        "/": page("Corn Exchange", links(("/about", "About"), (listing, "What's on"))),
        "/about": page("About"),
        listing: list_page(rows),
        **{url: event_page(title, day) for title, day, url in rows},
    }
