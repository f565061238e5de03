"""Places: addresses in text, and the venue, city and time zone that they stand for."""

from eventspider.page.places.locations import complete, locate
from eventspider.page.places.names import is_online
from eventspider.page.places.streets import find_addresses
from eventspider.page.places.vocabulary import VENUE_WORDS

__all__ = ["VENUE_WORDS", "complete", "find_addresses", "is_online", "locate"]
