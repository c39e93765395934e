import io
import shutil

import pytest
from sqlalchemy import func, select, update
from tests.servers import on_both_databases
from tests.texts import CHESS, COMET, LOOM, RIVER
from tests.worker.reports import load_report

from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, checks_of_upload, submit_file, submit_text
from milaan_store.checks.search import ExtraScope, Search
from milaan_store.corpus.collections import share_collection
from milaan_store.corpus.documents import remove_documents
from milaan_store.corpus.models import StoredAnalysis
from milaan_store.jobs.operations import retry
from milaan_store.uploads.models import Upload
from milaan_worker.corpus_index import corpus_index


def sources(report):
    return {match["source"] for match in report["matches"] if not match["excluded"]}


@on_both_databases
def test_a_document_matches_from_being_added_until_being_removed(session, add, check):
    collection, (river, _) = add(river=RIVER, comet=COMET)
    report = check(f"{CHESS} {RIVER}")
    assert sources(report) == {"river"} and report["documents_searched"] == 2
    assert 0.4 < report["similarity"] < 0.6
    link = report["matches"][0]["links"][0]
    assert report["text"][slice(*link["a"])] == RIVER[slice(*link["b"])] == "नर्मदा"

    remove_documents(session, collection, [river])
    assert check(RIVER)["matches"] == []
    assert len(corpus_index().index.keys()) == 1


def test_new_text_under_a_name_replaces_the_old(add, check):
    add(essay=RIVER)
    assert sources(check(RIVER)) == {"essay"}
    add(essay=LOOM)
    assert (sources(check(RIVER)), sources(check(LOOM))) == (set(), {"essay"})


@on_both_databases
def test_rights_decide_what_matches_and_what_a_report_names(session, add, check, member):
    private, _ = add(river=RIVER)
    add("own", member, comet=COMET)
    named = Search(extra=[ExtraScope([private.id])])
    assert check(RIVER, member, search=named)["matches"] == []

    share_collection(session, private, [member.id])
    report = check(RIVER, member)
    assert sources(report) == {"river"}

    share_collection(session, private, [])
    assert sources(load_report(session, member, session.get(Check, report["id"]))) == {None}


def test_a_document_never_matches_itself_but_its_twin_does(add, check):
    _, (own, draft, _) = add(own=RIVER, draft=RIVER, twin=RIVER)
    report = check(RIVER, document_id=own, search=Search(skip_document_ids=[draft]))
    assert (sources(report), report["documents_searched"]) == ({"twin"}, 1)


def test_allowed_texts_and_templates_do_not_count(add, check):
    corpus, _ = add(river=RIVER, loom=LOOM, chess=CHESS)
    textbook, _ = add("textbook", lesson=RIVER)
    textbook.allowed_texts = True
    _, paper = add("papers", question=LOOM)
    search = Search([corpus.id], [ExtraScope(document_ids=paper, excluded="template")])
    report = check(f"{RIVER} {LOOM} {COMET}", search=search)
    reasons = {match["source"]: match["excluded"] for match in report["matches"]}
    assert (reasons["lesson"], reasons["question"]) == ("allowed text", "template")
    assert report["similarity"] == 0


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"", "empty"), (bytes(range(256)) * 9, "unsupported"), (RIVER.encode(), "empty-corpus")],
    ids=["empty", "binary", "no corpus"],
)
def test_what_cannot_be_checked_fails_with_its_cause(session, admin, work, data, code):
    job = submit_file(session, admin, "essay.txt", io.BytesIO(data))
    work()
    assert (job.status, job.error_code, job.similarity) == ("failed", code, None)


@on_both_databases
def test_the_files_of_a_zip_are_checked_against_one_another(session, admin, work, zipped):
    files = {"a.txt": "", "b.txt": RIVER, "c.txt": RIVER, "d.txt": LOOM}
    first = submit_file(session, admin, "class.zip", zipped(files))
    work()
    checks = checks_of_upload(session, first)
    assert [(c.name, c.error_code, c.similarity) for c in checks] == [
        ("class.zip/a.txt", "empty", None),
        ("class.zip/b.txt", None, 1),
        ("class.zip/c.txt", None, 1),
        ("class.zip/d.txt", None, 0),
    ]
    assert sources(load_report(session, admin, checks[1])) == {"class.zip/c.txt"}
    assert session.scalar(select(func.count()).select_from(Upload)) == 0


def test_one_students_files_do_not_count_against_one_another(session, admin, work, zipped):
    files = {
        "Meera_11_assignsubmission_file/draft.txt": RIVER,
        "Meera_11_assignsubmission_file/final.txt": f"{RIVER} {LOOM}",
        "Meera_12_assignsubmission_file/essay.txt": LOOM,
    }
    first = submit_file(session, admin, "c.zip", zipped(files))
    work()
    draft, final, namesake = checks_of_upload(session, first)
    assert draft.similarity == 0
    assert sources(load_report(session, admin, final)) == {namesake.name}


def test_a_group_waits_for_its_files_and_is_its_owners_alone(session, admin, member, work, zipped):
    options = CheckOptions(group="g")
    pasted = submit_text(session, admin, "pasted", f"{RIVER} {LOOM}", options)
    submit_text(session, member, "stranger", LOOM, options)
    submit_file(session, admin, "c.zip", zipped({"a.txt": RIVER, "b.txt": COMET}), options)
    work()
    assert sources(load_report(session, admin, pasted)) == {"c.zip/a.txt"}


@on_both_databases
def test_running_a_check_again_replaces_its_matches(session, admin, add, check, work):
    add(river=RIVER)
    report = check(RIVER)
    job = session.get(Check, report["id"])
    retry(session, job)
    work()
    assert load_report(session, admin, job) == report


@pytest.mark.parametrize("damage", ["deleted", "cut short", "overwritten"])
def test_a_damaged_index_is_rebuilt_before_the_search(add, check, home, damage):
    add(river=RIVER, loom=LOOM)
    expected = check(RIVER)["matches"]
    files = list(home.glob("index/**/*.npy"))
    assert files and expected
    if damage == "deleted":
        shutil.rmtree(home / "index")
    for path in files if damage != "deleted" else []:
        path.write_bytes(b"\0" * (path.stat().st_size if damage == "overwritten" else 10))
    assert check(RIVER)["matches"] == expected


@on_both_databases
def test_an_analysis_of_another_version_is_made_again(session, add, check, home):
    add(river=RIVER)
    check(RIVER)
    current = session.scalars(select(StoredAnalysis.version)).one()
    session.execute(update(StoredAnalysis).values(version="old", data=b"unreadable"))
    for seal in home.glob("index/**/seal"):
        seal.write_text(seal.read_text().replace(current, "old"))
    assert sources(check(RIVER)) == {"river"}
    assert session.scalars(select(StoredAnalysis.version)).one() == current


def test_the_stored_sentences_are_the_ones_that_are_checked(session, admin, add, work):
    add(river=RIVER)
    check = submit_text(session, admin, "essay", RIVER)
    check.content.sentences = [first] = check.content.sentences[:1]
    work()
    assert [match.end <= first.end for match in check.matches] == [True]
