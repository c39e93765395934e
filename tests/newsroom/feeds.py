"""Feeds as outlets serve them."""

from xml.sax.saxutils import escape


def rss(*items, encoding="utf-8"):
    entries = "".join(
        f"""<item><guid isPermaLink="false">{guid}</guid><title>ख़बर &amp; {guid}</title>
        <link>/news/{guid}</link><dc:creator>डेस्क</dc:creator><description>सार</description>
        <pubDate>Sat, 09 Mar 2024 13:00:00 +0530</pubDate>
        <content:encoded><![CDATA[<p>{text}</p><script>track()</script>]]></content:encoded></item>"""
        for guid, text in items
    )
    return f"""<?xml version="1.0" encoding="{encoding}"?>
    <rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"
      xmlns:content="http://purl.org/rss/1.0/modules/content/">
    <channel><title>नगर पत्रिका</title>{entries}</channel></rss>""".encode(encoding)


def atom(text):
    return f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Kosi Samachar</title>
    <entry><id>tag:kosi.example,2024:1</id><title>पुल ढहा</title><author><name>भाषा</name></author>
    <link href="https://kosi.example/1"/><published>2024-03-09T04:00:00+01:00</published>
    <updated>2024-03-09T20:00:00Z</updated><content type="text">{escape(text)}</content>
    </entry></feed>""".encode()


def summaries(*items):
    """Each is a link, a title and a description. None has a guid."""
    entries = "".join(
        f"<item><link>{link}</link><title>{title}</title><description>{text}</description></item>"
        for link, title, text in items
    )
    return f'<rss version="2.0"><channel><title>सार</title>{entries}</channel></rss>'.encode()


def article(text):
    menu = "".join(f'<li><a href="/{n}">खंड {n}</a></li>' for n in range(9))
    body = f"<nav><ul>{menu}</ul></nav><article><p>{text}</p></article><footer>संपर्क</footer>"
    return f'<!doctype html><html><meta charset="utf-8"><body>{body}</body></html>'.encode()
