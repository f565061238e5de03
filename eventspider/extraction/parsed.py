"""What the sources share about one page."""

from __future__ import annotations

from functools import cached_property

from eventspider.extraction.options import Options
from eventspider.model.predict import Prediction, predict
from eventspider.page.created import quick_created
from eventspider.page.document import Document
from eventspider.page.facts import Facts
from eventspider.page.home import Home, home_of
from eventspider.page.markup import MarkupEvent, find_markup
from eventspider.page.template import fingerprint


class ParsedPage:
    """Each part is worked out once, on first use, and may raise `PageSkipped`. A wrapper needs only the cheap ones."""

    def __init__(self, document: Document, options: Options, home: Home | None = None) -> None:
        """`home` is given for a feed, which says nothing of its site."""
        self.document = document
        self.options = options
        self.hints = options.hints
        self._home = home
        self.models_have_run = False

    @cached_property
    def home(self) -> Home:
        return self._home or home_of(self.document, self.hints)

    @cached_property
    def template(self) -> int:
        return fingerprint(self.document)

    @cached_property
    def declared_creation(self) -> str | None:
        return quick_created(self.document)

    @cached_property
    def markup(self) -> list[MarkupEvent]:
        return find_markup(self.document)

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.document, self.hints, self.options.models)

    @cached_property
    def prediction(self) -> Prediction:
        self.models_have_run = True
        return predict(self.document, self.facts.mentions, self.options.models)
