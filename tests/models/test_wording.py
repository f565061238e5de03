"""The text scorer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.model.wording import load_wording


@pytest.mark.parametrize("label", ["Board Packet", "Viernes", "Read more", "Buy tickets", "entrée 5€"])
def test_a_label_scores_below_a_title_and_a_place(label):
    title, place, other = load_wording().score(["Spring Jazz Concert", "Riverside Hall", label])
    assert other[0] < title[0] > place[0]
    assert other[1] < place[1] > title[1]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text(st.characters(exclude_characters="\n"), max_size=30), min_size=1, max_size=5))
def test_a_score_does_not_depend_on_the_other_texts(texts):
    scorer = load_wording()
    assert scorer.score(texts) == pytest.approx(np.concatenate([scorer.score([text]) for text in texts]))
