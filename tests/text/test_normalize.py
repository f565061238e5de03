import pytest

from eventspider.text.normalize import clean, fold, letters, tokens, words


def test_clean_gives_one_line_without_invisible_characters():
    assert clean(" Früh\xadlings\u200bfest \n\xa0im\x01 Park ") == "Frühlingsfest im Park"


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Duke's CAFE", "dukes cafe"),
        ("Duke’s Café", "dukes cafe"),
        ("Duke´s Cafe\u0301", "dukes cafe"),
        ("Straße", "strasse"),
        ("ＬＩＶＥ　２", "live 2"),
    ],
)
def test_fold_drops_case_accents_and_apostrophes(text, folded):
    assert fold(text) == folded


def test_letters_are_only_letters_and_digits():
    assert letters("Théâtre No. 2 – l’été_") == "theatreno2lete"


def test_a_run_without_spaces_is_one_word():
    assert words("Jazz-Café ライブ東京2027") == ["jazz", "cafe", "ライブ東京", "2027"]


def test_tokens_cut_a_run_without_spaces_into_pairs():
    assert tokens("Jazz 東京都 夜") == ["jazz", "東京", "京都", "夜"]
