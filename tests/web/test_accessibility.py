"""axe on every page in the URL map, and on those that a visitor sees."""

import re

from axe_playwright_python.sync_playwright import Axe
from tests.classes.room import OWN, Room
from tests.college.students import open_link, reports_on, send
from tests.college.world import with_college
from tests.web.test_every_route import routes_of
from tests.web.world import build_world

# Nothing listens there: the page's requests are answered in this process.
SITE = "http://localhost"


def visitors_pages(api, client, visitor, world):
    room = Room(api, "By the link")
    link = open_link(room, shows_reports=True, attempts=1)
    receipts = [send(visitor, link, "Asha", OWN[0] + end).location for end in ("", " Again.")]
    room.settle()
    made = client.post(f"/cases/{world['case_id']}/link", follow_redirects=True)
    reply = re.search(r"/reply/[\w-]+", made.text)[0]
    others = [f"/shared/{world['token']}", f"/confirm/{world['code']}", "/sign-in", "/nowhere"]
    return room, [link, *receipts, *reports_on(visitor, receipts[0]), reply, *others]


def test_axe_finds_nothing(app, api, client, client_for, college, new_page):
    world, visitor = with_college(api, build_world(api)), client_for()
    room, public = visitors_pages(api, client, visitor, world)
    own = [route.address for route in routes_of(app, world) if route.method == "GET"]
    own = [address for address in own if not address.startswith("/api/")]
    own.append(f"/assignments/{room.id}")
    page, axe, faults, seen = new_page(base_url=SITE), Axe(), [], 0

    def answer(route):
        got = viewer.get(route.request.url, buffered=True, follow_redirects=True)
        route.fulfill(status=got.status_code, content_type=got.content_type, body=got.data)

    page.route("**/*", answer)
    for viewer, addresses in ((client, own), (visitor, public)):
        for address in addresses:
            if viewer.get(address, buffered=True).data.lstrip().startswith(b"<!doctype"):
                page.goto(address)
                seen += 1
                faults += [
                    f"{address}: {violation['id']}: {violation['nodes'][0]['html'][:200]}"
                    for violation in axe.run(page).response["violations"]
                ]
    assert seen > 50
    assert not faults, "\n".join(faults)
