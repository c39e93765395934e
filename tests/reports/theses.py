"""A small model-written thesis, as text and as a Word file."""

import io

import pypdfium2
from tests.chat.talk import CHESS, FAIR, KITES
from tests.reading.samples import W, docx
from tests.web.work import SOURCE, finished

FILLER = " ".join(f"मेरे सर्वेक्षण के घर {n} में लोग कुएँ से पानी भरते मिले।" for n in range(30))
ENTRY = "वर्मा, सुधा, जल और समाज, राजकमल प्रकाशन, दिल्ली, 2001\n"
TEXT = f"""गाँव और पानी

विषय-सूची

प्राक्कथन .... 2

अध्याय 1 कुएँ .... 3

अध्याय 2 मेले .... 9

प्राक्कथन

{KITES} {KITES} प्रथम अध्याय में कुओं की बात है।

अध्याय 1

कुएँ

{FILLER} {FILLER} {FILLER} {FILLER}

अध्याय 2: मेले

“{FAIR} {SOURCE}”

{CHESS}

संदर्भ

{ENTRY * 5}"""


def paragraph(text, style=None, note=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    mark = f'<w:r><w:footnoteReference w:id="{note}"/></w:r>' if note else ""
    return f'<w:p>{properties}<w:r><w:t xml:space="preserve">{text}</w:t></w:r>{mark}</w:p>'


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def with_styles(body, notes=()):
    styles = (
        '<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Mine"><w:basedOn w:val="H"/></w:style>'
        '<w:style w:styleId="Q"><w:name w:val="Quote"/></w:style>'
    )
    footnotes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(note)}</w:footnote>' for n, note in enumerate(notes, 1)
    )
    parts = {
        "word/styles.xml": f"<w:styles {W}>{styles}</w:styles>",
        "word/footnotes.xml": f"<w:footnotes {W}>{footnotes}</w:footnotes>",
    }
    return docx("".join(body), parts)


WORD = with_styles(
    [
        paragraph("कुएँ", "H"),
        paragraph(FILLER),
        paragraph("", "H"),
        table(["गाँव", "", "कुएँ"], ["रामपुर", "&lt;b&gt;", "12"]),
        paragraph(FAIR, "Q", note=1),
        paragraph("तालाब", "Mine"),
        paragraph(SOURCE, note=2),
        paragraph(CHESS),
    ],
    ["वर्मा, सुधा, जल और समाज, 2001, पृ. 7", "यह बात गाँव में सब जानते हैं।"],
)


def sent(api, name, data):
    check = api.post("/api/v1/checks", data={"file": (io.BytesIO(data), name)}).json["id"]
    return finished(api, f"/api/v1/checks/{check}")


def exported(api, check, query=""):
    export = finished(api, api.post(f"/api/v1/checks/{check}/exports{query}").json["url"])
    assert export["status"] == "done", export
    return api.get(export["file"]).data


def text_of(pdf):
    pages = pypdfium2.PdfDocument(pdf)
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pages)
