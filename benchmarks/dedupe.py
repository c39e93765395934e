"""`milaan dedupe` beside MinHash: python -m benchmarks.dedupe --data FOLDER [PART...]

MinHash needs the `peers` extra.
"""

import json
import os
import random
import resource
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from benchmarks.news_stories import news_stories
from benchmarks.timing import timed
from fitting.data import records
from fitting.subjects import source_texts
from scipy.cluster.hierarchy import DisjointSet

from milaan_engine.results import Change
from milaan_engine.stories.dedupe import Story, dedupe
from milaan_engine.text.words import split_words

Record = dict[str, Any]
Pair = frozenset[str]

FIRST_WIRE_DAY = "2020-05-04"
SETS = Path(__file__).parent / "sets"
WHOLE = ("duplicate", "rewrite")
SHINGLE_WORDS = 5


def run_milaan(title: str, path: Path) -> list[Record]:
    lines = timed(title, "dedupe", path, "--json")
    print(f"  {lines[-1].strip()}")
    return [json.loads(line) for line in lines if line.startswith("{")]


def run_milaan_on(title: str, stories: list[Record]) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        return run_milaan(title, written(stories, folder))


def run_wire_on(stories: list[Record]) -> list[Record]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["MILAAN_HOME"] = home
        timed(f"newsroom add, {len(stories)} stories", "newsroom", "add", written(stories, home))
        return list(map(json.loads, timed("newsroom stories", "newsroom", "stories", "--json")))


def written(stories: list[Record], folder: str) -> Path:
    path = Path(folder) / "stories.jsonl"
    path.write_text("\n".join(map(json.dumps, stories)), "utf-8")
    return path


def run_minhash(stories: Iterable[Record], threshold: float) -> dict[str, str]:
    """Each story that comes this near an earlier one, with the nearest."""
    from datasketch import MinHash, MinHashLSH

    started, processor = time.perf_counter(), time.process_time()
    index, blank = MinHashLSH(threshold), MinHash()
    hashes, found = {}, {}
    for story in stories:
        words = [word.fold for word in split_words(story["text"])]
        starts = range(max(1, len(words) - SHINGLE_WORDS + 1))
        own = hashes[story["id"]] = blank.copy()
        own.update_batch({" ".join(words[at : at + SHINGLE_WORDS]).encode() for at in starts})
        near = {other: own.jaccard(hashes[other]) for other in sorted(index.query(own))}
        if near and max(near.values()) >= threshold:
            found[story["id"]] = max(near, key=near.__getitem__)
        index.insert(story["id"], own)
    seconds, processor = time.perf_counter() - started, time.process_time() - processor
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    title = f"MinHash, Jaccard {threshold}"
    print(f"{title:38} {seconds:6.2f} s {processor:6.2f} s CPU {memory:6.0f} MB")
    return found


def score(called: set[Pair], labels: dict[Pair, str]) -> None:
    """A labelled pair is found if a chain of called pairs joins its two stories."""
    joined = DisjointSet(story for pair in [*called, *labels] for story in pair)
    for pair in called:
        joined.merge(*pair)
    verdicts = Counter(labels.get(pair, "unlabelled") for pair in called)
    right = sum(verdicts[kind] for kind in WHOLE)
    print(f"  precision {right}/{len(called)}; the called pairs are labelled {dict(verdicts)}")
    for label in sorted(set(labels.values())):
        pairs = [pair for pair in labels if labels[pair] == label]
        print(f"  {label}: {sum(joined.connected(*pair) for pair in pairs)}/{len(pairs)} called")
    for pair in called - labels.keys():
        print(f"  unlabelled: {' '.join(sorted(pair))}")


def news(data: Path) -> None:
    stories = news_stories(data)
    rows = records(SETS / "news-pairs.jsonl")
    labels = {frozenset((row["a"], row["b"])): row["label"] for row in rows}
    found = run_milaan_on("milaan dedupe, news", stories)
    score({frozenset((s["id"], s["source"])) for s in found if s["kind"] in WHOLE}, labels)
    partial = (frozenset((s["id"], s["source"])) for s in found if s["kind"] == "partial")
    print(f"  called partial: {dict(Counter(labels.get(pair, 'unlabelled') for pair in partial))}")
    for threshold in (0.8, 0.5, 0.3):
        score(set(map(frozenset, run_minhash(stories, threshold).items())), labels)


def rewrites(data: Path) -> None:
    """Model-written events, hidden among the news. The even rows were fitted on."""
    events = list(records(SETS / "stories.jsonl"))[1::2]
    stories = [
        {"id": f"{version}/{number}", "outlet": version, "text": event[version]}
        for version in ("original", "independent", "rewrite")
        for number, event in enumerate(events)
    ]
    found = run_milaan_on("milaan dedupe, rewrites", news_stories(data) + stories)
    calls = Counter((s["id"].split("/")[0], s["kind"]) for s in found if "/" in s["id"])
    print(f"  of {len(events)} events: {dict(calls)}")
    called = [story for story in found if "/" in story["id"] and story["kind"] in WHOLE]
    right = sum(s["source"] == s["id"].replace("rewrite", "original") for s in called)
    changed = sum(bool(story["changes"]) for story in called)
    print(f"  precision {right}/{len(called)}; {changed} are said to change a fact")
    for threshold in (0.5, 0.3):
        near = run_minhash(stories, threshold)
        print(f"  would drop {dict(Counter(name.split('/')[0] for name in near))}")


def subjects(data: Path) -> None:
    """Each subject's first derived text, then its second and so on, hidden among the news."""
    rows = list(records(SETS / "subjects.jsonl"))
    sources, taken = source_texts(data), {row["source"] for row in rows}
    others = [story for story in news_stories(data) if story["id"] not in taken]
    found = []
    for turn in range(max(len(row["derived"]) for row in rows)):
        stories = [s for row in rows for s in versions(row, turn, sources[row["source"]])]
        found += run_milaan_on("milaan dedupe, subjects", others + stories)
    print_kinds(found)


def subjects_on_the_wire(data: Path) -> None:
    """Only each subject's first derived text, and no other news."""
    rows, sources = records(SETS / "subjects.jsonl"), source_texts(data)
    print_kinds(run_wire_on([s for row in rows for s in versions(row, 0, sources[row["source"]])]))


def versions(row: Record, turn: int, source: str) -> list[Record]:
    """A stretch of the source, then the honest texts, then a text derived from that stretch."""
    if turn >= len(row["derived"]):
        return []
    derived = row["derived"][turn]
    texts = [
        ("source", source[derived["start"] : derived["end"]]),
        *(("honest", honest["text"]) for honest in row["honest"]),
        (derived["style"], derived["text"]),
    ]
    return [
        {
            "id": f"{style}/{row['subject']}/{hour}",
            "outlet": f"{style} {hour}",
            "published": f"2024-03-09T{hour:02}:00",
            "text": text,
        }
        for hour, (style, text) in enumerate(texts)
    ]


def print_kinds(found: list[Record]) -> None:
    """A derived text counts only if it is related to its own source."""
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for story in found:
        if story["id"].count("/") == 2:
            style, subject, _ = story["id"].split("/")
            is_astray = (
                story["kind"]
                and style != "honest"
                and f"source/{subject}/" not in str(story["source"])
            )
            kinds[style]["another's" if is_astray else story["kind"] or "unrelated"] += 1
    for style, counts in sorted(kinds.items()):
        print(f"  {style}, {counts.total()}: {dict(counts)}")


def facts(data: Path) -> None:
    """Faithful rewrites, each beside its source alone; then with one shared number changed."""
    sources, chance = source_texts(data), random.Random(0)
    pairs = defaultdict(list)
    for event in records(SETS / "stories.jsonl"):
        pairs["events"].append((event["original"], event["rewrite"]))
    for row in records(SETS / "subjects.jsonl"):
        for derived in row["derived"]:
            source = sources[row["source"]][derived["start"] : derived["end"]]
            pairs[derived["style"]].append((source, derived["text"]))
    for style, own in sorted(pairs.items()):
        related = [(a, b, found) for a, b in own if (found := changes(a, b)) is not None]
        planted = [(a, new) for a, b, _ in related if (new := with_another_number(a, b, chance))]
        flagged = sum(bool(found) for _, _, found in related)
        named = sum("number" in (changes(*pair) or ()) for pair in planted)
        print(f"  {style}: {flagged} of {len(related)} flagged; {named} of {len(planted)} named")


def changes(source: str, text: str) -> list[Change] | None:
    clusters = dedupe([Story(source, "one"), Story(text, "other")])
    relation = clusters[0][1].relation if clusters else None
    return relation.changes if relation else None


def with_another_number(source: str, text: str, chance: random.Random) -> str | None:
    theirs = {word.fold for word in split_words(source)}
    shared = [word for word in split_words(text) if word.fold.isdecimal() and word.fold in theirs]
    if not shared:
        return None
    start, end, number = chance.choice(shared)
    return f"{text[:start]}{int(number) + chance.randint(3, 9)}{text[end:]}"


def translations(data: Path) -> None:
    """NTREX's articles in English and Hindi. Thresholds were chosen on every second one."""
    articles = defaultdict(list)
    for row in records(data / "pairs" / "parallel-hi-en.jsonl"):
        if row["from"].startswith("news-"):
            articles[row["from"]].append(row)
    names = list(articles)[1::2]
    stories = [
        {"id": f"{language}/{name}", "text": " ".join(row[language] for row in articles[name])}
        for language in ("en", "hi")
        for name in names
    ]
    found = run_milaan_on("milaan dedupe, translations", news_stories(data) + stories)
    called = [story for story in found if story["kind"] == "translation"]
    right = sum(story["id"][2:] == story["source"][2:] for story in called)
    print(f"  {right} of {len(names)} translations found; {len(called) - right} other pairs called")


def wikipedia(data: Path) -> None:
    path = data / "corpora" / "wikipedia-hi.jsonl.xz"
    found = {story["id"]: story for story in run_milaan("milaan dedupe, Wikipedia", path)}
    outcomes = {name: outcome(story) for name, story in found.items()}
    print(f"  {dict(Counter(outcomes.values()))}")
    near = run_minhash(records(path), 0.8)
    print(f"  would drop {len(near):,}, which Milaan calls:")
    print(f"  {dict(Counter(outcomes[name] for name in near))}")


def outcome(story: Record) -> str:
    if story["kind"] != "duplicate":
        return story["kind"] or "unrelated"
    return (
        "dropped"
        if story["dropped"]
        else "duplicate, " + ("changed" if story["changes"] else "adds")
    )


def wire(data: Path) -> None:
    """The same stories, each with a check, as a newsroom takes them."""
    stories = [story for story in news_stories(data) if story["published"] >= FIRST_WIRE_DAY]
    by_dedupe = {s["id"]: s["kind"] for s in run_milaan_on("milaan dedupe, the same", stories)}
    kinds = Counter((by_dedupe[s["id"]], s["kind"]) for s in run_wire_on(stories))
    print(f"  by dedupe and by the wire: {dict(kinds)}")


PARTS = {
    part.__name__: part
    for part in (
        news, rewrites, subjects, subjects_on_the_wire, facts, translations, wikipedia, wire
    )
}  # fmt: skip


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: tuple[str, ...]) -> None:
    for name in parts or PARTS:
        PARTS[name](data)
        print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
