import pytest

from eventspider.text.titles import leading_name, split_title, trim_title, without_site


def test_only_a_spaced_separator_splits_an_event_title():
    assert split_title("Hip-Hop / Soul – 6 March @ Old Hall") == ["Hip-Hop / Soul", "6 March", "Old Hall"]


@pytest.mark.parametrize(
    ("title", "is_date", "trimmed"),
    [
        ("Fair – Day Two | OLD HALL", [], "Fair – Day Two"),
        ("Old Hall - Old Hall", [], "Old Hall"),
        ("6 March - Fair - Old Hall", [True, False, False], "Fair"),
        ("Fair - 6 March - Free", [False, True, False], "Fair"),
        ("6 March", [True], "6 March"),
    ],
)
def test_dates_and_labels_are_trimmed(title, is_date, trimmed):
    assert trim_title(title, ["Old Hall"], is_date) == trimmed


@pytest.mark.parametrize(("title", "name"), [("Old Hall: Fair - Tickets", "Fair"), ("Old Hall", "")])
def test_the_leading_name_is_not_the_sites(title, name):
    assert leading_name(title, "Old Hall") == name


@pytest.mark.parametrize(
    ("title", "own"),
    [
        ("Théâtre » Fair / Day Two", "Fair / Day Two"),
        ("Spring Fair|Tickets", "Spring Fair"),
        ("Fair - the whole programme", "Fair - the whole programme"),
        ("Théâtre", "Théâtre"),
    ],
)
def test_a_page_title_loses_the_site(title, own):
    assert without_site(title, {"theatre"}) == own
