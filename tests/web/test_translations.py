import ast
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import generate_po

import milaan_engine
import milaan_store
import milaan_worker
from milaan_web.errors.explaining import PLACEHOLDER, details
from milaan_web.translations import PACKAGE, merged_catalogue

SOURCES = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
KEYWORDS = {**DEFAULT_KEYWORDS, "lazy_gettext": None, "lazy_ngettext": (1, 2)}


def test_every_message_has_its_hindi():
    hindi, missing = merged_catalogue(), Catalog(locale="hi")
    options = {"**.html": {"silent": "false"}}
    found = list(extract_from_dir(PACKAGE, SOURCES, options, KEYWORDS))
    for path, _, message, _, context in found:
        entry = hindi.get(message, context)
        if not (entry and entry.string and all(entry.string) and not entry.fuzzy):
            missing.add(message, locations=[(path, None)], context=context)
    assert len(found) > 50
    report = "".join(generate_po(missing, omit_header=True, width=0))
    assert not len(missing), f"Add these to the feature's hi.po:\n{report}"


def test_translations_keep_their_placeholders():
    assert list(merged_catalogue().check()) == []


def test_every_translated_detail_is_still_worded_so_in_the_code():
    folders = [Path(one.__file__).parent for one in (milaan_engine, milaan_store, milaan_worker)]
    files = [path for folder in (*folders, PACKAGE) for path in folder.rglob("*.py")]
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_bytes())))
    written = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    # Some messages are put together from sentences that stand apart.
    pieces = [
        piece.strip(" .")
        for english in details()
        for part in PLACEHOLDER.split(english.replace("There is no such", "such"))[::2]
        for piece in part.split(". ")
    ]
    assert len(pieces) > 50
    assert [piece for piece in pieces if piece not in written] == []
