"""What a report's templates may call, in the app and in the HTML export, which needs no app."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from milaan_store.originals.operations import has_pages
from milaan_store.reports.choices import match_key
from milaan_store.reports.exclusions import exclusions_of
from milaan_web.language import current_language
from milaan_web.reports import document, explaining, findings, presenting, web_lines, wording
from milaan_web.translations import DOMAIN, PACKAGE, format_decimal, when

_HELPERS = (
    document.document_html,
    document.document_map,
    exclusions_of,
    has_pages,
    match_key,
    presenting.authors_of,
    presenting.block_html,
    presenting.document_blocks,
    presenting.excerpt_html,
    presenting.passages_by_group,
    presenting.passages_by_source,
    presenting.runners_up,
)
TEMPLATE_GLOBALS: dict[str, Any] = {
    "wording": wording,
    "explaining": explaining,
    "findings": findings,
    "web_lines": web_lines,
    **{helper.__name__: helper for helper in _HELPERS},
}


@cache
def _environment() -> Environment:
    environment: Any = Environment(
        loader=FileSystemLoader([Path(__file__).with_name("templates"), PACKAGE / "templates"]),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.install_gettext_callables(
        lambda message: DOMAIN.get_translations().gettext(message),
        lambda *forms: DOMAIN.get_translations().ngettext(*forms),
        newstyle=True,
    )
    environment.globals.update(TEMPLATE_GLOBALS)
    environment.filters.update(when=when, number=format_decimal)
    return environment


def render_alone(template: str, **context: object) -> str:
    return _environment().get_template(template).render(language=current_language(), **context)
