"""Sets a thesis extract as a Word file, and that as a PDF by LibreOffice.

In an extract, `#` begins a heading, `>` a block quotation, `*` an item and `-` a reference.
`^[…]` is a footnote, `^^[…]` an endnote, and `^{…}` a number that was only raised.
"""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from tests.reading.samples import OOXML, W, run, zipped

_INLINE = re.compile(r"(\^\^?\[[^\]]*\]|\^\{[^}]*\})")
_RAISED = '<w:vertAlign w:val="superscript"/>'
_FORMS = {
    "#": '<w:pStyle w:val="Heading1"/>',
    ">": '<w:ind w:left="720" w:right="720" w:firstLine="0"/>',
    "*": '<w:ind w:left="720" w:hanging="360"/>',
    "-": '<w:ind w:left="720" w:hanging="720"/>',
}
# Paragraphs are told apart by space, by a first line's indent, or by both.
LOOKS = (
    '<w:spacing w:after="200" w:line="360" w:lineRule="auto"/><w:jc w:val="both"/>',
    '<w:spacing w:line="480" w:lineRule="auto"/><w:ind w:firstLine="720"/>',
    '<w:spacing w:after="120"/><w:ind w:firstLine="567"/><w:jc w:val="both"/>',
)
_PARTS = ("styles", "footnotes", "endnotes")


def as_docx(extract: str, look: str = LOOKS[0]) -> bytes:
    notes: dict[str, list[str]] = {"footnote": [], "endnote": []}

    def inline(piece: str) -> str:
        if piece.startswith("^{"):
            return run(piece[2:-1], _RAISED)
        if not piece.startswith("^"):
            return run(piece)
        kind = "endnote" if piece.startswith("^^") else "footnote"
        key = f'w:id="{len(notes[kind]) + 1}"'
        raised = f"<w:r><w:rPr>{_RAISED}</w:rPr>"
        words = run(f" {piece.lstrip('^')[1:-1]}", '<w:sz w:val="20"/><w:szCs w:val="20"/>')
        notes[kind].append(
            f'<w:{kind} {key}><w:p><w:pPr><w:spacing w:after="0" w:line="240" w:lineRule="auto"/>'
            f'<w:ind w:firstLine="0"/></w:pPr>{raised}<w:{kind}Ref/></w:r>{words}</w:p></w:{kind}>'
        )
        return f"{raised}<w:{kind}Reference {key}/></w:r>"

    def paragraph(line: str) -> str:
        form = _FORMS.get(line[0], "")
        words = ("•\t" * (line[0] == "*") + line[2:]) if form else line
        return f"<w:p><w:pPr>{form}</w:pPr>{''.join(map(inline, _INLINE.split(words)))}</w:p>"

    body = "".join(map(paragraph, filter(None, extract.splitlines())))
    styles = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Liberation Serif" '
        'w:cs="Noto Serif Devanagari"/><w:sz w:val="24"/><w:szCs w:val="24"/></w:rPr>'
        '</w:rPrDefault></w:docDefaults><w:style w:type="paragraph" w:default="1" '
        f'w:styleId="Normal"><w:name w:val="Normal"/><w:pPr>{look}</w:pPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
        '<w:pPr><w:spacing w:before="360" w:after="240"/><w:outlineLvl w:val="0"/></w:pPr>'
        '<w:rPr><w:b/><w:sz w:val="32"/><w:szCs w:val="32"/></w:rPr></w:style>'
    )
    held = [f"<w:body>{body}</w:body>", styles, *map("".join, notes.values())]
    parts = dict(zip(("document", *_PARTS), held, strict=True))
    return zipped(
        {
            "[Content_Types].xml": _types(parts),
            "_rels/.rels": _relations({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": _relations({name: f"{name}.xml" for name in _PARTS}),
            **{f"word/{n}.xml": f"<w:{n} {W}>{inside}</w:{n}>" for n, inside in parts.items()},
        }
    )


def _types(parts: Iterable[str]) -> str:
    kind = "application/vnd.openxmlformats-"
    listed = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{kind}officedocument.'
        f'wordprocessingml.{name}{".main" * (name == "document")}+xml"/>'
        for name in parts
    )
    default = f'<Default Extension="rels" ContentType="{kind}package.relationships+xml"/>'
    return f'<Types xmlns="{OOXML}/package/2006/content-types">{default}{listed}</Types>'


def _relations(targets: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{OOXML}/officeDocument/2006/relationships/{kind}" '
        f'Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{listed}</Relationships>'


def print_pdfs(folder: Path) -> None:
    """Beside each Word file in the folder."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(folder)]
    subprocess.run([*command, *map(str, folder.glob("*.docx"))], check=True, capture_output=True)
