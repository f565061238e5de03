"""A club's list that the models misread: they take each row's heading, the name of a series, for its title."""

from support.hall import in_words, page

SERIES = ["Friday Night Jazz Club", "Winter Folk Sessions", "Sunday Chamber Concerts", "Live Blues Night"]
ACTS = ["Paper Lanterns", "Ida Brandt", "The Low Tides", "Moss & Ember", "Nils Okafor", "Red Kite Trio", "June Alder"]
SHOWS = [(act, 10 + 3 * number) for number, act in enumerate(ACTS)]
"""Each with its days ahead."""


def programme(shows, more=""):
    rows = "".join(
        f'<li class="event"><h3>{SERIES[ahead % len(SERIES)]}</h3><p class="date">{in_words(ahead)}, 9pm</p>'
        f'<p class="venue">Main Hall</p><p class="note">{act}</p></li>'
        for act, ahead in shows
    )
    return page("What's on", f'<ul class="events">{rows}</ul>{more}')


def redesigned(shows):
    cards = "".join(
        f'<article class="card shadow"><h2 class="card-name">{act}</h2><div class="card-when">{in_words(ahead)}, 9pm'
        '</div><div class="card-where">Main Hall</div></article>'
        for act, ahead in shows
    )
    return page("What's on", f'<section class="grid wide">{cards}</section>')


def acts(shows):
    return sorted(act for act, _ in shows)
