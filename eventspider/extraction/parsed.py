"""What the sources share about one page."""

from __future__ import annotations

from functools import cached_property

from eventspider.extraction.options import Options
from eventspider.model.predict import predict
from eventspider.model.prediction import Prediction, pack_prediction, unpack_prediction
from eventspider.page.created import quick_created
from eventspider.page.document import Document
from eventspider.page.facts import Facts
from eventspider.page.home import Home, home_of
from eventspider.page.markup import MarkupEvent, find_markup
from eventspider.page.template import fingerprint
from eventspider.records import Json


class ParsedPage:
    """Each part is worked out once, on first use, and may raise `PageSkipped`. A wrapper needs only the cheap ones."""

    def __init__(
        self, document: Document, options: Options, home: Home | None = None, saved_prediction: Json | None = None
    ) -> None:
        """`home` and `saved_prediction` are as in `Context`."""
        self.document = document
        self.options = options
        self.hints = options.hints
        self._home = home
        self._saved_prediction = saved_prediction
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
        mentions, today = self.facts.mentions, self.document.fetched_at.date()
        if self._saved_prediction and (saved := unpack_prediction(self._saved_prediction, mentions, today)):
            return saved
        self.models_have_run = True
        return predict(self.document, mentions, self.options.models)

    def packed_prediction(self) -> Json | None:
        """None if the models have never been asked about this body."""
        if not self.models_have_run:
            return self._saved_prediction
        return pack_prediction(self.prediction, self.facts.mentions, self.document.fetched_at.date())
