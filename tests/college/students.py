"""A student's phone, through the pages."""

import re

from tests.classes.room import attached


def open_link(room, **terms):
    opened = room.api.put(f"{room.url}/hand-in", json=terms)
    assert opened.status_code == 200, opened.text
    return opened.json["url"]


def send(phone, address, student="", text="", files=(), **fields):
    data = {"student": student, "text": text, "files": attached(list(files)), **fields}
    return phone.post(address, data=data)


def reports_on(phone, receipt):
    return re.findall(r'href="(/receipt/\w+/reports/\d+)"', phone.get(receipt).text)
