import pytest

from milaan_engine import fitted
from milaan_engine.languages import ENGLISH, HINDI, LANGUAGES, language_of_word
from milaan_engine.text.folds import fold
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded

each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)


def test_a_languages_number_is_its_position():
    assert [language.number for language in LANGUAGES] == list(range(len(LANGUAGES)))
    assert LANGUAGES[:2] == (ENGLISH, HINDI)


@pytest.mark.parametrize("table", ["projection", "whitening"])
def test_the_fitted_tables_have_a_row_for_each_language(table):
    assert len(fitted.load(table)["centres"]) == len(LANGUAGES)


@pytest.mark.parametrize(
    ("word", "language"),
    [("पानी", HINDI), ("water", ENGLISH), ("१९४७", ENGLISH), ("水", ENGLISH), ("", ENGLISH)],
)
def test_a_word_belongs_to_the_language_of_its_script_or_else_to_english(word, language):
    assert language_of_word(fold(word)) is language


@each_language
def test_a_language_claims_its_own_stop_words(language):
    assert set(map(language_of_word, folded(language.stop_words))) == {language}


@each_language
def test_no_negator_is_a_stop_word(language):
    assert not list(filter(is_stop_word, folded(language.negators)))


@each_language
def test_a_languages_folds_leave_other_languages_words_alone(language):
    folds = language.folds
    for other in set(LANGUAGES) - {language}:
        words = other.stop_words.translate(folds.letters)
        assert (folds.respell or str)(words) == other.stop_words
