import json
import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
from tests.papers.samples import TEXT, corpus, write_wordnet

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.names import parse_name
from milaan_engine.scorers.papers.loading import load_paper_scorer
from milaan_engine.scorers.papers.parsing import Parser
from milaan_engine.scorers.papers.resources.layout import Layout
from milaan_engine.scorers.papers.resources.library import Library
from milaan_engine.scorers.papers.resources.vectors import read_vectors
from milaan_engine.scorers.papers.resources.wordnet import download_wordnet
from milaan_store.corpus.collections import ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents


@pytest.fixture
def copy(cache, tmp_path):
    return shutil.copytree(cache, tmp_path / "cache")


@pytest.fixture
def offline(monkeypatch):
    """Send every request to a port of our own on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in list(os.environ):
            if name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("all_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


def load(cache, name):
    return load_paper_scorer(parse_name(name), Library(Layout(cache / "milaan/papers")))


def test_nothing_is_built_until_the_terms_are_accepted(papers, data, tmp_path):
    result = papers(tmp_path, "setup", "--data", data, input="n\n")
    assert result.exit_code == 1
    assert "not for commercial use" in result.stderr
    assert not list(tmp_path.iterdir())


def test_with_no_sources_setup_says_what_it_needs(papers, tmp_path):
    result = papers(tmp_path, "setup", "--accept-terms")
    assert result.exit_code == 1
    assert all(option in result.stderr for option in ("--data", "--text", "--labelled"))
    with pytest.raises(MilaanError, match="milaan papers setup"):
        load(tmp_path, "rules")


def test_a_second_run_builds_and_asks_nothing(papers, cache):
    result = papers(cache, "setup")
    assert (result.exit_code, result.stdout.count("ready")) == (0, 4)
    assert result.stderr.startswith("Nothing to build")


def test_a_damaged_part_is_named_and_can_be_rebuilt_alone(papers, copy, data):
    (copy / "milaan/papers/rules.json").write_text("{")
    with pytest.raises(MilaanError, match="--rebuild rules"):
        load(copy, "rules")
    result = papers(copy, "setup", "--accept-terms", "--data", data, "--rebuild", "rules")
    assert result.stderr.count("Fitting") == 1
    assert load(copy, "rules").compare([(TEXT["mango"], TEXT["fruit"])])[0].score == 5


def test_a_rebuild_that_cannot_finish_removes_nothing(papers, copy, data):
    text = data / "corpora/wikipedia-hi.jsonl"
    result = papers(copy, "setup", "--accept-terms", "--rebuild", "vectors", "--text", text)
    assert "--labelled" in result.stderr
    small = data / "iwn_data/synsets/words.txt"
    small.write_text(TEXT["book"], encoding="utf-8")
    arguments = ("--rebuild", "vectors", "--text", small, "--data", data)
    assert "Too little text" in papers(copy, "setup", "--accept-terms", *arguments).stderr
    assert papers(copy, "setup").stdout.count("ready") == 4


def test_a_collection_and_the_users_own_resources_give_the_scorers_they_can(
    papers, cache, data, tmp_path, session, admin, monkeypatch, offline
):
    documents = [NewDocument(str(n), text) for n, text in enumerate(corpus())]
    add_documents(session, ensure_collection(session, admin, "news"), documents)
    session.commit()
    monkeypatch.setenv("MILAAN_STANZA", str(cache / "milaan/papers/stanza"))
    monkeypatch.setenv("MILAAN_WORDNET", str(data / "iwn_data"))
    labelled = data / "pairs/dpil-hi.jsonl"
    result = papers(
        tmp_path, "setup", "--accept-terms", "--collection", "news", "--labelled", labelled
    )
    lacking = "needs a treebank (--treebank), scored pairs (--scored)"
    assert result.stdout == f"rules: ready\nclusters: {lacking}\nsvm: {lacking}\nbits: ready\n"
    words, vectors = read_vectors(tmp_path / "milaan/papers/vectors.npz")
    assert vectors.shape == (len(words), 400)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)
    assert load(tmp_path, "rules").compare([(TEXT["mango"], TEXT["fruit"])])[0].links


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"a": "क", "b": 1, "label": "P"}', '{"a": "क", "b": "ख", "label": "yes"}']
)
def test_a_bad_pair_is_reported_by_its_line_before_any_training(papers, data, tmp_path, line):
    pairs = tmp_path / "pairs.jsonl"
    pairs.write_text("\ufeff" + json.dumps({"a": "", "b": "", "label": "P"}) + f"\r\n{line}\r\n")
    result = papers(tmp_path, "setup", "--accept-terms", "--data", data, "--labelled", pairs)
    assert "line 2" in result.stderr
    assert not (tmp_path / "milaan").exists()


@pytest.mark.parametrize("content", [b"", b"not a treebank\n", b"\xff\xfe"])
def test_a_bad_treebank_is_named(papers, tmp_path, content):
    (tmp_path / "bad.conllu").write_bytes(content)
    result = papers(tmp_path, "train-parser", tmp_path / "bad.conllu", "--output", tmp_path / "new")
    assert result.exit_code == 1
    assert "bad.conllu" in result.stderr


def test_a_parser_trained_by_command_loads_with_no_network(papers, data, tmp_path, offline):
    treebank, model = data / "treebanks/hdtb-sample.conllu", tmp_path / "model"
    result = papers(tmp_path, "train-parser", treebank, "--output", model, "--epochs", "1")
    assert "LAS: " in result.stdout
    (tree,) = Parser(model).parse([TEXT["ram"]])
    assert sum(token.head == -1 for token in tree) == 1
    with pytest.raises(MilaanError, match="MILAAN_STANZA"):
        Parser(tmp_path)


def test_pyiwn_cannot_end_our_process(tmp_path, monkeypatch, offline):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(MilaanError, match="MILAAN_WORDNET"):
        download_wordnet()
    folder = write_wordnet(tmp_path / "iwn_data")
    assert download_wordnet() == folder
    assert "pyiwn" not in sys.modules


def test_a_failed_stanza_download_says_what_to_do(papers, data, tmp_path, offline):
    labelled = data / "pairs/dpil-hi.jsonl"
    result = papers(tmp_path, "setup", "--accept-terms", "--labelled", labelled)
    assert result.exit_code == 1
    assert "MILAAN_STANZA" in result.stderr


def test_compare_on_the_command_line(cache):
    command = [sys.executable, "-m", "milaan_cli", "compare", "--json", "--scorer", "clusters"]
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    output = subprocess.check_output([*command, TEXT["mango"], TEXT["fruit"]], env=environment)
    result = json.loads(output)
    assert (result["score"], len(result["links"])) == (5, 4)
