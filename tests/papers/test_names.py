import sys

import pytest

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.names import choices, parse_name, validate_name
from milaan_engine.scorers.registry import load_scorer


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("default", ()),
        ("rules", ("top20",)),
        ("rules:threshold", ("threshold",)),
        ("svm", ("distance", "similar")),
        ("bits", ("forest", "plain", "task2")),
        ("bits:task1", ("logistic", "plain", "task1")),
        ("bits:nouns:svm", ("svm", "nouns", "task2")),
    ],
)
def test_an_option_left_out_is_the_papers_best(name, options):
    assert parse_name(name).options == options


@pytest.mark.parametrize(
    "name", ["", "Rules", "rules:", "rules:svm", "bits:svm:bayes", "default:x"]
)
def test_a_wrong_name_is_refused(name):
    with pytest.raises(MilaanError) as refusal:
        load_scorer(name)
    assert refusal.value.code == "unknown-scorer"


def test_every_choice_is_valid():
    assert [validate_name(name) for name in choices()] == choices()


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    assert validate_name("default") == "default"
    for choose in (validate_name, load_scorer):
        with pytest.raises(MilaanError, match=r"milaan\[papers\]"):
            choose("bits:bayes:verbs")
