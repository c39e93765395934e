"""Wikitext into the prose that a reader of the page sees, and might copy."""

from collections.abc import Collection, Iterator

import mwparserfromhell
import regex
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

_UNSEEN_TAGS = {
    "gallery", "graph", "imagemap", "includeonly", "mapframe", "math", "ref", "references",
    "score", "syntaxhighlight", "table", "templatestyles", "timeline",
}  # fmt: skip
# Templates are not expanded. These stand in mid-sentence and show the arguments named here.
_INLINE_TEMPLATES = {
    "lang": ("2",), "nowrap": ("1",), "small": ("1",), "quote": ("1", "text"),
    "blockquote": ("1", "text"), "cquote": ("1",), "उद्धरण": ("1",), "convert": ("1", "2"),
}  # fmt: skip
_MARKUP = regex.compile(r"'{2,}|__\p{L}+__")
_EMPTY_BRACKETS = regex.compile(r" ?\([ ,;:]*+\)")
_LANGUAGE_CODE = regex.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


def prose(wikitext: str, unseen_namespaces: Collection[str]) -> str:
    """Links into `unseen_namespaces` (files and categories, in lower case) are left out."""
    # Editors leave quotes unbalanced, and one stray pair would hide the markup after it.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    text = _EMPTY_BRACKETS.sub("", _MARKUP.sub("", "".join(_seen(code, unseen_namespaces))))
    # A line of wikitext is a paragraph, heading or list item: no sentence runs on into the next.
    return "\n\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def _seen(code: Wikicode, unseen: Collection[str]) -> Iterator[str]:
    for node in code.nodes:
        match node:
            case nodes.Text():
                yield node.value
            case nodes.HTMLEntity():
                # &#xD800; is half a character, which no database stores.
                yield node.normalize().encode(errors="ignore").decode()
            case nodes.Heading():
                yield from _seen(node.title, unseen)
            case nodes.Wikilink() if _is_shown_inline(node, unseen):
                yield from _seen(node.text or node.title, unseen)
            case nodes.ExternalLink() if node.title:
                yield from _seen(node.title, unseen)
            case nodes.Tag() if str(node.tag).lower() == "br":
                yield "\n"
            case nodes.Tag() if node.contents and str(node.tag).lower() not in _UNSEEN_TAGS:
                yield from _seen(node.contents, unseen)
            case nodes.Template():
                yield " ".join(_shown_arguments(node, unseen))


def _is_shown_inline(link: nodes.Wikilink, unseen: Collection[str]) -> bool:
    prefix, colon, _ = str(link.title).strip().partition(":")
    other_language = not link.text and _LANGUAGE_CODE.fullmatch(prefix)
    return not (colon and (prefix.strip().lower() in unseen or other_language))


def _shown_arguments(template: nodes.Template, unseen: Collection[str]) -> Iterator[str]:
    name = str(template.name).strip().lower()
    for argument in ("1",) if name.startswith("lang-") else _INLINE_TEMPLATES.get(name, ()):
        if template.has(argument):
            yield "".join(_seen(template.get(argument).value, unseen))
