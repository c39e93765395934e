"""A news desk: who lifted what, which outlets are its own, and its feeds and alerts."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import regex
from flask_babel import lazy_gettext

from milaan_engine.stories.agencies import AGENCIES
from milaan_engine.stories.times import IST
from milaan_store.corpus.models import Collection
from milaan_store.newsroom import browsing, desk
from milaan_web.chat.registry import Asked
from milaan_web.chat.requests.newsroom import days_named, newsroom_request, newsroom_shown
from milaan_web.chat.understanding.naming import given_words, mentions, named_in, without
from milaan_web.context import db, me
from milaan_web.newsroom.alerts import alerts_shown
from milaan_web.newsroom.desk import desk_form
from milaan_web.newsroom.feeds import feeds_shown

TAKINGS_SHOWN = 5
_FEED = regex.compile(r"https?://\S*[^\s.,।\"”]")
_MAIL = regex.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_DAILY = regex.compile(r"(?i)daily|digest|morning|every day|\broz|subah|रोज|सुबह|दैनिक ईमेल")
_DENIAL = regex.compile(r"(?i)\b(?:not?|remove|nahi|mat|hata\w*|नहीं|मत|हटा\w*)\b|n['’]t\b")


def _takings(question: desk.Question, asked: Asked, newsroom: Collection) -> dict[str, Any]:
    """The uncredited ones. Of an outlet or a story that the message names, the others too."""
    context = desk_form(newsroom)
    own, is_last = context["desk"], asked.turn is asked.conversation.turns[-1]
    if not own.outlets:
        return context
    found = list(map(desk.Taking._make, db().execute(desk.takings(own, question))))
    sides = [(t.source, t.story) if question == "lifted" else (t.story, t.source) for t in found]
    ours = {name.lower() for name in own.outlets}
    outlets = [name for name in context["outlets"] if name.lower() not in ours]
    words = without(asked.words, newsroom.name)
    limited_to = [outlets[at]] if (at := named_in(words, outlets)) is not None else []
    kept = [n for n, (_, theirs) in enumerate(sides) if limited_to in ([], [theirs.outlet])]
    if days := days_named(asked, newsroom.name, *limited_to, *own.outlets):
        kept = [n for n in kept if found[n].story.published_at.astimezone(IST).date() in days]
    headlines = list(dict.fromkeys(story.headline for story, _ in sides))
    fits = mentions(without(words, *limited_to, *ours), headlines)
    if named := [headlines[at] for fit in fits for at in fit]:
        kept = [n for n in kept if sides[n][0].headline in named]
    uncredited = [n for n in kept if found[n].terms == desk.UNCREDITED]
    shown = dict.fromkeys([*uncredited, *(kept if limited_to or named else ())])
    return context | {
        "pending": is_last and browsing.is_busy(db(), newsroom),
        "takings": [found[n] for n in shown][:TAKINGS_SHOWN],
        "total": len(uncredited),
        "limited_to": [*limited_to, *named[:TAKINGS_SHOWN], *days],
        "by_outlet": Counter(sides[n][1].outlet for n in uncredited).most_common(TAKINGS_SHOWN),
        "counts": Counter(found[n].terms for n in kept),
    }


def _outlets(asked: Asked, newsroom: Collection) -> dict[str, Any]:
    context, words = desk_form(newsroom), asked.words
    if _DENIAL.search(words):
        return context
    own, outlets = context["desk"], context["outlets"]
    tags = [tag for tag, names in AGENCIES.items() if regex.search(rf"(?i)\b(?:{names})\b", words)]
    named = [outlets[fit[0]] for fit in mentions(without(words, *tags), outlets) if len(fit) == 1]
    if not named and (given := given_words(words)):
        outlets.append(given)
        named = [given]
    return context | {
        "new_outlets": {*named} - {*own.outlets},
        "new_agencies": {*tags} - {*own.agencies, "Agencies"},
    }


def _may_see(newsroom: Collection) -> bool:
    return me().is_admin or newsroom.owner_id == me().id


def _typed(address: regex.Pattern[str], asked: Asked) -> dict[str, Any]:
    return {"typed_address": next(iter(address.findall(asked.words)), "")}


def _feeds(asked: Asked, newsroom: Collection) -> dict[str, Any]:
    return {"feeds": feeds_shown(newsroom), **_typed(_FEED, asked)} if _may_see(newsroom) else {}


def _alerts(asked: Asked, newsroom: Collection) -> dict[str, Any]:
    typed = {"is_daily": bool(_DAILY.search(asked.words)), **_typed(_MAIL, asked)}
    return alerts_shown(newsroom) | typed if _may_see(newsroom) else {}


def _show(shown: Callable[[Asked, Collection], dict[str, Any]], asked: Asked) -> dict[str, Any]:
    newsroom, others = newsroom_shown(asked)
    return {"newsroom": newsroom, "others": others} | (shown(asked, newsroom) if newsroom else {})


REQUESTS = [
    *(
        newsroom_request(
            name,
            label,
            template="newsroom/desk_answer.html",
            show=partial(_show, shown),
            in_help=name == "lifted",
        )
        for name, label, shown in (
            ("lifted", lazy_gettext("Who lifted our stories?"), partial(_takings, "lifted")),
            (
                "leaning",
                lazy_gettext("Which of ours lean on others?"),
                partial(_takings, "leaning"),
            ),
            ("our-outlets", lazy_gettext("Our outlets"), _outlets),
            ("feeds", lazy_gettext("Feeds"), _feeds),
            ("alerts", lazy_gettext("Alerts"), _alerts),
        )
    ),
]
