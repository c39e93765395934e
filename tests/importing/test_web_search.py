"""The web for one check. The services are stand-ins on loopback."""

import json
import socket
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select, update
from tests.chat.talk import Talk
from tests.web.work import SOURCE, checked, finished, new_collection

from milaan_cli.main import milaan
from milaan_engine.errors import MilaanError
from milaan_engine.queries.budget import Budget
from milaan_engine.queries.hunt import MOST_STRICT_WORDS, Hunt
from milaan_engine.queries.prose import read_prose
from milaan_engine.queries.service import Hit
from milaan_engine.text.sounds import sound_key
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Collection, Document
from milaan_store.jobs.operations import cancel, retry
from milaan_store.websearch import cache
from milaan_store.websearch.settings import configure_web, web_settings
from milaan_worker.runner import run_next, run_waiting
from milaan_worker.websearch import providers
from milaan_worker.websearch.finding import find_sources
from milaan_worker.websearch.privacy import private_words

OTHER = "पहाड़ी रेलगाड़ी सुरंगों और पुलों से होकर धीरे-धीरे ऊपर चढ़ती है और शाम को लौटती है।"


def page_of(text, title="तालाब"):
    markup = f"<html><meta charset=utf-8><title>{title}</title><article><p>{text}</p></article>"
    return lambda handler: handler.answer(200, markup.encode(), Content_Type="text/html")


def answering(site, path, answer, status=200, **headers):
    site.pages[path] = lambda handler: handler.answer(
        status, json.dumps(answer).encode(), **headers
    )


def sent(site):
    return [parse_qs(urlsplit(path).query)["q"][0] for path, _ in site.requests if "?q=" in path]


@pytest.fixture
def web(site, session):
    site.pages["/pond"] = page_of(SOURCE)
    answering(site, "/search", {"results": [{"url": f"{site.url}/pond"}]})
    configure_web(session, is_on=True, searxng_url=site.url, contact="office@school.example")
    session.commit()
    return site


def test_it_is_off_until_an_administrator_turns_it_on(api, client, client_for, member, site):
    refused = api.post("/api/v1/checks", json={"text": SOURCE, "web": True})
    assert refused.status_code < 500 and "web-off" in refused.text
    assert "web-off" in api.post("/api/v1/assignments", json={"name": "a", "web": True}).text
    form = {"is_on": "1", "searxng_url": site.url, "brave_key": "secret-key", "cache_days": "9"}
    assert client_for(member).post("/sources/web", data=form).status_code == 403
    assert client.post("/sources/web", data=form).status_code == 302
    page = client.get("/sources").text
    assert "outside your institution" in page and "secret-key" not in page
    assert site.connections == 0


@pytest.mark.parametrize(
    "wrong", [{}, {"wikipedia": True}, {"searxng_url": "ftp://a"}, {"brave_key": "a\r\nb: c"}]
)
def test_settings_that_cannot_work_are_refused(session, wrong):
    with pytest.raises(MilaanError):
        configure_web(session, is_on=True, **wrong)
    assert not web_settings(session).is_on


def test_a_copy_is_found_with_an_empty_corpus_and_the_name_stays_home(api, client, web):
    text = f"नाम: झिलमिला खरबंदा\nरोल नंबर 4417\n\n{SOURCE} झिलमिला ने यह निबंध घर पर बैठकर लिखा है।"
    check = checked(api, text, web=True)
    report = check["report"]
    assert report["similarity"] > 0.5 and not report["unchecked"]
    assert [one["query"] for one in report["web"]["queries"]] == sent(web) != []
    assert not any(word in " ".join(sent(web)) for word in ("झिलमिला", "खरबंदा", "4417"))
    assert report["web"]["pages"][0]["fetched_at"]
    assert all("office@school.example" in headers["User-Agent"] for _, headers in web.requests)
    shown = client.get(f"/reports/{check['id']}").text
    assert sent(web)[0] in shown and f'href="{web.url}/pond"' in shown

    before = web.connections
    assert checked(api, SOURCE)["error"]["code"] == "empty-corpus"
    assert web.connections == before


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("यह निबंध झिलमिला ने तालाब के किनारे बैठकर लिखा है।", ["Jhilmila Kharbanda"]),
        ("Name: Jhilmila\n\nयह निबंध झिलमिला ने तालाब के किनारे बैठकर लिखा है।", []),
        ("This essay about the तालाब was typed by Jhilmeela at home.", ["झिलमिला खरबंदा"]),
        ("मैं झिलमिला खरबंदा कक्षा नौ में पढ़ती और तालाब पर लिखती हूँ।", []),
        ("मैं, झिलमिला खरबंदा, आज गाँव के तालाब पर अपने विचार रखूँगी।", []),
        ("मेरे पिता का नाम सोहन खरबंदा है और वे तालाब की देखभाल करते हैं।", []),
        ("I, Jhilmila Kharbanda, will write today about the village तालाब.", []),
        ("Mera naam Jhilmila Kharbanda hai aur mere gaon mein ek तालाब hai.", []),
    ],
)
def test_a_name_inside_a_sentence_is_in_no_query(text, known):
    (sentence,) = read_prose(text, private_words(text, known))
    words = sentence.terms.values()
    assert "तालाब" in words
    assert not {sound_key("झिलमिला"), sound_key("खरबंदा")} & set(map(sound_key, words))


def test_a_page_that_robots_txt_forbids_is_listed_and_not_fetched(api, web):
    web.pages["/robots.txt"] = b"User-agent: *\nDisallow: /closed\nCrawl-delay: 600"
    web.pages["/moved"] = lambda handler: handler.answer(302, Location="/closed/3")
    paths = ["/closed/1", "/closed/2", "/moved", "/pond"]
    answering(web, "/search", {"results": [{"url": web.url + path} for path in paths]})
    report = checked(api, SOURCE, web=True)["report"]
    assert [one["error_code"] for one in report["web"]["pages"]] == [*["robots"] * 3, None]
    assert report["similarity"] == 1 and report["unchecked"][0]["code"] == "web-incomplete"
    fetched = [path for path, _ in web.requests if "?q=" not in path]
    assert fetched == ["/robots.txt", "/moved", "/pond"]


def test_a_page_is_fetched_once_a_day_and_its_change_spares_old_reports(api, web, session):
    first = checked(api, SOURCE, web=True)
    checked(api, SOURCE, web=True)
    assert [path for path, _ in web.requests].count("/pond") == 1
    session.execute(update(Document).values(updated_at=now() - 2 * cache.FRESH_FOR))
    session.commit()
    web.pages["/pond"] = page_of(OTHER)
    assert checked(api, SOURCE, web=True)["similarity"] == 0
    assert api.get(f"/api/v1/checks/{first['id']}").json["report"]["matches"][0]["source"]
    assert session.scalar(select(Collection.retention_days)) == 180


@pytest.fixture
def silent():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize("fault", ["quota", "down", "engines", "portal", "hang", "page", "off"])
def test_a_failure_is_never_a_clean_zero(api, client, web, session, silent, monkeypatch, fault):
    match fault:
        case "quota":
            answering(web, "/search", {}, 429, Retry_After="86400")
        case "down":
            answering(web, "/search", {}, 500)
        case "engines":
            answering(web, "/search", {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]})
        case "portal":
            web.pages["/search"] = b"<html>Sign in to the Wi-Fi"
        case "hang":
            monkeypatch.setattr(providers, "SECONDS", 0.05)
            configure_web(session, searxng_url=silent)
        case "page":
            del web.pages["/pond"]
    session.commit()
    if fault != "off":
        assert checked(api, SOURCE, web=True)["error"]["code"] == "web-incomplete"
    new_collection(api, documents={"other": OTHER})
    id_ = api.post("/api/v1/checks", json={"text": SOURCE, "web": True}).json["id"]
    if fault == "off":
        configure_web(session, is_on=False)
        session.commit()
    report = finished(api, f"/api/v1/checks/{id_}")["report"]
    assert [one["code"] for one in report["unchecked"]] == ["web-incomplete"]
    assert "Web search incomplete" in client.get(f"/reports/{id_}").text
    assert fault != "off" or web.connections == 0


def test_the_address_guard_holds_for_a_service(api, web, monkeypatch):
    monkeypatch.delenv("MILAAN_ALLOWED_NETWORKS")
    assert "private address" in checked(api, SOURCE, web=True)["error"]["message"]
    assert web.connections == 0


def test_mediawiki_is_asked_in_the_language_of_the_query(site):
    first = {"title": "ताल", "snippet": "<span>a</span> &amp; b", "langlinks": [{"url": "twin"}]}
    pages = [{"index": 2, "fullurl": "second"}, {"index": 1, "fullurl": "first", **first}]
    answering(site, "/hi", {"batchcomplete": True, "query": {"pages": pages}})
    answering(site, "/en", {"batchcomplete": True})
    wiki = providers.Wikipedia(site.url + "/{language}")
    assert wiki.search("तालाब 1931", {}) == [Hit("first", "ताल", "a & b", "twin"), Hit("second")]
    assert wiki.search("pond", {}) == []
    assert [wiki.query(["a", "b"], is_strict) for is_strict in (True, False)] == ["a b", "a OR b"]
    answering(site, "/en", {"error": {"code": "ratelimited"}})
    with pytest.raises(MilaanError, match="ratelimited"):
        wiki.search("pond", {})


def test_brave_is_waited_for_and_its_key_follows_no_redirect(site, monkeypatch):
    def limited_once(handler):
        answering(site, "/brave", {"type": "search", "web": {"results": [{"url": "found"}]}})
        handler.answer(429, Retry_After="0")

    monkeypatch.setattr(providers, "BRAVE", f"{site.url}/brave")
    site.pages["/brave"] = limited_once
    assert providers.Brave("key").search("pond", {}) == [Hit("found")]
    assert site.requests[-1][1]["X-Subscription-Token"] == "key"
    answering(site, "/brave", {}, 302, Location="/elsewhere")
    with pytest.raises(MilaanError):
        providers.Brave("key").search("pond", {})
    assert len(site.requests) == 3


def test_a_class_sends_each_text_out_once(web, tmp_path, admin):
    def add(name, text, *options):
        (tmp_path / name).write_text(text)
        result = CliRunner().invoke(milaan, ["class", "add", "9A", str(tmp_path / name), *options])
        assert result.exit_code == 0, result.output
        run_waiting()
        return result.output

    assert "100%" in add("asha.txt", SOURCE, "--web")
    first = len(sent(web))
    add("binod.txt", OTHER)
    assert sent(web)[first:]
    assert all(word in OTHER for query in sent(web)[first:] for word in query.split())


def test_the_command_lists_what_it_asked(web, tmp_path, admin):
    (tmp_path / "essay.txt").write_text(SOURCE)
    arguments = ["check", "--web", str(tmp_path / "essay.txt")]
    output = CliRunner().invoke(milaan, arguments).output
    assert "100% similar" in output and sent(web)[0] in output and "/pond (fetched" in output
    CliRunner().invoke(milaan, ["web", "off"])
    assert "milaan web on" in CliRunner().invoke(milaan, arguments).output


@dataclass
class Engine(providers.Provider):
    answer: Callable[[list[str]], list[Hit]]
    is_strict: bool = True
    name: str = "engine"

    def search(self, query, headers):
        return self.answer(query.split())


def hunted(text, engine, pages=None, budget=None):
    """The words of each query, and the addresses read."""
    read = []

    def fetch(url):
        read.append(url)
        return (pages or {}).get(url, "")

    asked = find_sources(Hunt(read_prose(text)), [engine], budget or Budget.of(1000), {}, fetch)
    return [one.query.split() for one in asked], read


def strangers(words):
    return [Hit(f"{words}/{number}") for number in range(20)]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([SOURCE, OTHER, "a@b.in", "9876543210", "\n", '"-OR*'])),
    st.integers(0, 20),
    st.booleans(),
)
def test_queries_are_few_plain_words_of_the_text(parts, hits, is_strict):
    text = " ".join([OTHER, *parts])
    queries, read = hunted(text, Engine(lambda words: strangers(words)[:hits], is_strict))
    assert 0 < len(queries) == len(set(map(frozenset, queries))) <= 12
    assert len(read) == len(set(read)) == min(20, hits * len(queries))
    for words in queries:
        assert len(words) <= 12 and all(word in text and not word.isascii() for word in words)


def test_an_engine_gets_the_queries_that_its_answers_call_for():
    text = f"{SOURCE}\n{OTHER}"
    queries, _ = hunted(text, Engine(lambda words: [], is_strict=False))
    assert len(queries[0]) > MOST_STRICT_WORDS >= max(map(len, queries[1:]))
    queries, _ = hunted(text, Engine(strangers))
    assert len(queries[0]) <= MOST_STRICT_WORDS < len(queries[2])


def test_no_more_is_sent_of_a_passage_that_a_page_explains():
    text, engine = f"{SOURCE}\n{OTHER}", Engine(lambda words: [Hit("page")])
    assert len(hunted(text, engine, {"page": text})[0]) == 1 < len(hunted(text, engine)[0])


def test_hits_are_read_by_their_snippets_and_titles_and_lead_to_the_other_language():
    likely = [Hit("alike", snippet=OTHER), Hit("subject", "रेलगाड़ी - विकिपीडिया", twin="train")]
    hits = [Hit("a"), Hit("b", "कुछ और", twin="other"), *likely, Hit("c"), Hit("d")]
    _, read = hunted(OTHER, Engine(lambda words: hits), budget=Budget(1, 7))
    assert read[0] == "alike" and read.index("subject") < read.index("b")
    assert "train" in read and "other" not in read


def test_romanised_hindi_is_searched_in_devanagari():
    (sentence,) = read_prose("Hamare desh me kanoon banane ka kaam Sansad karti hai.")
    assert {"कानून", "संसद"} <= set(sentence.terms.values())


def test_a_long_text_is_sampled_from_end_to_end():
    sentences = read_prose(" ".join(f"{OTHER[:-1]} {year}।" for year in range(1000, 3000)))
    assert 4000 < sum(len(one.words) for one in sentences) < 6000
    assert int(sentences[-1].words[-1]) > 2900


def test_the_chat_searches_when_told_and_not_when_asked(api, web):
    talk = Talk(api)
    answer = talk.say(SOURCE)["answer"]
    assert "Search the internet" in answer and "cannot give a score" not in answer
    talk.say("did you search the internet?")
    assert web.connections == 0
    assert "100%" in talk.say("internet par bhi check karo")["answer"]


def test_a_stopped_check_sends_nothing_until_it_is_tried_again(api, web, session):
    id_ = api.post("/api/v1/checks", json={"text": SOURCE, "web": True}).json["id"]
    run_next()
    cancel(session, session.get_one(Check, id_))
    session.commit()
    run_waiting()
    assert web.connections == 0
    retry(session, session.get_one(Check, id_))
    session.commit()
    assert finished(api, f"/api/v1/checks/{id_}")["similarity"] == 1
