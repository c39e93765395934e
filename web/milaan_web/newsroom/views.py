"""The pages of a newsroom: its wire, its clusters, one story, and adding stories."""

from typing import Any

from flask import flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug import Response

from milaan_engine.errors import MilaanError
from milaan_engine.report.marking import mark_up
from milaan_engine.stories.agencies import AGENCIES
from milaan_store import settings
from milaan_store.corpus.collections import create_collection, document_counts
from milaan_store.corpus.documents import remove_documents
from milaan_store.corpus.models import NEWSROOM, Collection
from milaan_store.imports.overview import overview_of
from milaan_store.newsroom import browsing, operations
from milaan_store.newsroom.desk import delay_between, desk_of
from milaan_store.newsroom.models import Story
from milaan_store.newsroom.operations import STORY_FIELDS
from milaan_web.context import db, me
from milaan_web.errors.explaining import explain
from milaan_web.filters import filters_in_address
from milaan_web.newsroom import wording
from milaan_web.newsroom.evidence import marked
from milaan_web.newsroom.filters import FilterQuery
from milaan_web.newsroom.titles import story_titles
from milaan_web.pages import page_blueprint, require_as_seen
from milaan_web.paging import paginate

blueprint = page_blueprint(
    "newsroom", news_wording=wording, story_titles=story_titles, delay_between=delay_between
)

CLUSTERS_PER_PAGE = 20
STORIES_PER_CLUSTER = 8


@blueprint.app_template_global()
def changed_facts_of(story: Story, source: Story | None = None) -> list[dict[str, Any]]:
    return [
        {
            "changes": fact.changes,
            "theirs": mark_up(fact.source_text, [(*word, True) for word in fact.source_words]),
            "ours": mark_up(fact.text, [(*word, True) for word in fact.words]),
        }
        for fact in browsing.changed_facts_of(db(), story, source)
    ]


@blueprint.app_template_global()
def is_earliest(story: Story) -> bool:
    return story.id == story.cluster_id and browsing.is_earliest(db(), story)


@blueprint.app_template_global()
def is_subscribed_copy(story: Story) -> bool:
    """Of a story that reuses another."""
    desks = g.setdefault("desks", {})
    if story.collection_id not in desks:
        desks[story.collection_id] = desk_of(db(), story.collection_id)
    agencies = story.source.agencies if story.source else []
    return not set(agencies).isdisjoint(desks[story.collection_id].agencies)


@blueprint.get("/newsrooms")
def index() -> str:
    page = paginate(operations.newsrooms_of(me()), per_page=48)
    counts = document_counts(db(), (newsroom.id for newsroom in page.items))
    return render_template("newsroom/index.html", page=page, counts=counts)


@blueprint.post("/newsrooms")
def create() -> Response:
    newsroom = create_collection(db(), me(), request.form["name"], NEWSROOM)
    db().commit()
    return redirect(url_for(".add", newsroom_id=newsroom.id))


def _filter() -> browsing.Filter:
    return browsing.Filter(**filters_in_address(FilterQuery))


def _render_list(template: str, newsroom: Collection, **values: Any) -> str:
    return render_template(
        template,
        newsroom=newsroom,
        outlets=browsing.outlets_of(db(), newsroom),
        agencies=list(AGENCIES),
        desk=desk_of(db(), newsroom.id),
        counts=browsing.kind_counts(db(), newsroom),
        **values,
    )


@blueprint.get("/newsrooms/<int:newsroom_id>/stories")
def stories(newsroom_id: int) -> str:
    newsroom = operations.get_newsroom(db(), me(), newsroom_id)
    busy = browsing.is_busy(db(), newsroom)
    page = paginate(browsing.stories_of(newsroom, _filter()))
    return _render_list("newsroom/stories.html", newsroom, busy=busy, page=page)


@blueprint.get("/newsrooms/<int:newsroom_id>/clusters")
def clusters(newsroom_id: int) -> str:
    newsroom = operations.get_newsroom(db(), me(), newsroom_id)
    busy = browsing.is_busy(db(), newsroom)
    page = paginate(browsing.cluster_ids(newsroom, _filter()), per_page=CLUSTERS_PER_PAGE)
    page.items = browsing.clusters(db(), page.items, STORIES_PER_CLUSTER)
    return _render_list("newsroom/clusters.html", newsroom, busy=busy, page=page)


@blueprint.get("/stories/<int:story_id>")
def story(story_id: int) -> str:
    found = operations.get_story(db(), me(), story_id)
    source, relation = browsing.beside(db(), found, request.args.get("source", type=int))
    return render_template(
        "newsroom/story.html",
        newsroom=found.document.collection,
        story=found,
        source=source,
        relation=relation,
        cluster=paginate(browsing.members_of(found.cluster_id)),
        ours=marked(db(), found, relation),
        theirs=marked(db(), source, relation.turned()) if source and relation else None,
    )


@blueprint.get("/stories/<int:story_id>/edit")
def edit(story_id: int, problem: str | None = None) -> str:
    found = operations.get_story(db(), me(), story_id)
    newsroom = operations.get_newsroom(db(), me(), found.collection_id, to_change=True)
    stored = operations.editable_fields(found)
    return render_template(
        "newsroom/edit.html",
        newsroom=newsroom,
        story=found,
        stored=stored,
        typed=request.form or stored,
        outlets=browsing.outlets_of(db(), newsroom),
        problem=problem,
    )


@blueprint.post("/stories/<int:story_id>/edit")
def save(story_id: int) -> ResponseReturnValue:
    found = operations.get_story(db(), me(), story_id)
    newsroom = operations.get_newsroom(db(), me(), found.collection_id, to_change=True)
    try:
        require_as_seen(operations.editable_fields(found))
        operations.edit_story(db(), newsroom, found, _typed())
    except MilaanError as error:
        db().rollback()
        return edit(story_id, explain(error.code, error.message)), 422
    db().commit()
    flash(gettext("The story is saved."), "success")
    return redirect(url_for(".story", story_id=story_id))


def _typed() -> dict[str, str]:
    return {name: request.form.get(name, "").replace("\r\n", "\n").strip() for name in STORY_FIELDS}


@blueprint.post("/stories/<int:story_id>/delete")
def delete(story_id: int) -> Response:
    found = operations.get_story(db(), me(), story_id)
    newsroom = operations.get_newsroom(db(), me(), found.collection_id, to_change=True)
    remove_documents(db(), newsroom, [found.id])
    db().commit()
    flash(gettext("The story is deleted."), "success")
    return redirect(url_for(".stories", newsroom_id=newsroom.id))


@blueprint.get("/newsrooms/<int:newsroom_id>/add")
def add(newsroom_id: int, problem: str | None = None) -> str:
    newsroom = operations.get_newsroom(db(), me(), newsroom_id, to_change=True)
    return render_template(
        "newsroom/add.html",
        newsroom=newsroom,
        collection=newsroom,
        overview=overview_of(db(), newsroom),
        typed=request.form,
        outlets=sorted({*browsing.outlets_of(db(), newsroom), *desk_of(db(), newsroom.id).outlets}),
        max_bytes=settings.max_upload_bytes(),
        problem=problem,
    )


@blueprint.post("/newsrooms/<int:newsroom_id>/add")
def add_story(newsroom_id: int) -> ResponseReturnValue:
    newsroom = operations.get_newsroom(db(), me(), newsroom_id, to_change=True)
    try:
        story = operations.add_typed_story(db(), newsroom, _typed())
    except MilaanError as error:
        # Shown again with what was typed, which a redirect would lose.
        db().rollback()
        return add(newsroom_id, explain(error.code, error.message)), 422
    db().commit()
    return redirect(url_for(".story", story_id=story.id))
