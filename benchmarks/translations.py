"""Whole documents in translation: python -m benchmarks.translations --data FOLDER

WMT24's English documents are the corpus, and each of their Hindi versions is checked against it.
"""

from pathlib import Path
from statistics import mean

import click
from benchmarks.checking import DATA, add, at_home, check, print_table
from fitting.data import records

CHATBOTS = ("GPT-4", "Claude-3.5", "Gemini-1.5-Pro", "Llama3-70B")
TRANSLATORS = ("human", *CHATBOTS)


@click.command(help=__doc__)
@DATA
@click.option("--by", type=click.Choice(TRANSLATORS), multiple=True, help="May be repeated.")
@click.option("--documents", type=int, help="Check only the first so many.")
def main(data: Path, by: tuple[str, ...], documents: int | None) -> None:
    rows = list(records(data / "documents/wmt24-en-hi.jsonl.xz"))
    checked, means = rows[:documents], {}
    with at_home():
        add({row["id"]: row["en"] for row in rows})
        for translator in by or TRANSLATORS:
            reports = check({f"{row['id']}-hi": row[translator] for row in checked})
            means[translator] = mean(report["similarity"] for report in reports.values())
    if means.keys() >= set(CHATBOTS):
        means["the four chatbots"] = mean(means[name] for name in CHATBOTS)
    head = f"{len(checked)} documents, translated by", "Mean similarity"
    print_table(head, ((name, f"{value:.1%}") for name, value in means.items()))


if __name__ == "__main__":
    main()
