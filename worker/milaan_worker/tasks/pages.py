"""Finds a check's words on its original pages."""

import numpy as np

from milaan_engine.reading.ocr_data import ensure_ocr_data
from milaan_engine.reading.paged import shared_out
from milaan_engine.reading.word_boxes import locate_words
from milaan_store.checks.models import CheckContent
from milaan_store.db import transaction
from milaan_store.originals.models import PageMap
from milaan_store.originals.operations import original_with_page, stored_originals
from milaan_worker.attempt import Attempt

# OCR takes a second or more a page, and others wait for their turn.
SCANS_A_TURN = 4
PAGES_WORTH_A_PROCESS = 40


def map_pages(attempt: Attempt[PageMap]) -> None:
    """A turn takes one file's pages of text, or a few of its scans."""
    job = attempt.job
    left = sorted(set(job.wanted) - set(job.mapped))
    if not left:
        return
    with transaction() as session:
        content = session.get_one(CheckContent, job.check_id)
        original = original_with_page(stored_originals(session, job.check_id), left[0])
        data = original.data
    pages = {page["number"]: page for page in content.pages}
    is_scan, before = pages[left[0]]["ocr"], original.first_page - 1
    alike = [n for n in left if n <= before + original.pages and pages[n]["ocr"] == is_scan]
    numbers = alike[:SCANS_A_TURN] if is_scan else alike
    texts = {n - before: content.text[pages[n]["start"] : pages[n]["end"]] for n in numbers}
    fewest, ocr_data = (1, ensure_ocr_data()) if is_scan else (PAGES_WORTH_A_PROCESS, None)
    found = shared_out(locate_words, list(texts), fewest, data, original.kind, texts, ocr_data)
    boxes = b""
    for own, words in found.items():
        words[:, :2] += pages[before + own]["start"]
        boxes += np.insert(words, 0, before + own, axis=1).astype("<i4").tobytes()
    with attempt.step() as (_, row):
        row.boxes += boxes
        row.mapped = row.mapped + numbers
    if len(numbers) < len(left):
        attempt.defer(0, progress=len(row.mapped), total=len(job.wanted))
