"""What the sources share about one page."""

from __future__ import annotations

from functools import cached_property

from eventspider.extraction.options import Options
from eventspider.model.predict import Prediction, predict
from eventspider.page.created import quick_created
from eventspider.page.document import Document
from eventspider.page.facts import Facts, read_facts
from eventspider.page.markup import MarkupEvent, find_markup
from eventspider.page.template import fingerprint


class ParsedPage:
    """Each part is worked out once, on first use, and may raise `PageSkipped`. A wrapper needs only the cheap ones."""

    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.options = options
        self.hints = options.hints
        self.models_have_run = False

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
        return read_facts(self.document, self.hints, self.options.models)

    @cached_property
    def prediction(self) -> Prediction:
        self.models_have_run = True
        return predict(self.document, self.facts.mentions, self.options.models)
