import ast
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import generate_po

import milaan_engine
import milaan_store
import milaan_worker
from milaan_web.errors.explaining import details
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


def test_the_hindi_details_are_those_that_the_code_words():
    folders = [Path(one.__file__).parent for one in (milaan_engine, milaan_store, milaan_worker)]
    files = [path for folder in (*folders, PACKAGE) for path in folder.rglob("*.py")]
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_bytes()))]
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert details().keys() - written == set(), "word a message with values by `Worded`"
    worded = {
        node.args[0].value
        for node in nodes
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) == "Worded"
        and isinstance(node.args[0], ast.Constant)
    }
    assert len(worded) > 50
    assert worded - details().keys() == set(), 'add these to a hi.po, under the context "detail"'


def test_a_detail_in_hindi_asks_for_no_value_that_its_english_lacks():
    def names(wording):
        return {name for _, name, _, _ in Formatter().parse(wording) if name}

    assert [english for english, hindi in details().items() if names(hindi) - names(english)] == []
