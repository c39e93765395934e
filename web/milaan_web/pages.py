"""What the pages of every feature have in common."""

from flask import Blueprint, request


def page_blueprint(feature: str, **template_globals: object) -> Blueprint:
    """With the `templates` and `static` folders of the feature's package.

    The globals are for all templates, since the chat shows pieces of every feature.
    """
    blueprint = Blueprint(
        feature,
        f"milaan_web.{feature}",
        template_folder="templates",
        static_folder="static",
        static_url_path=f"/static/{feature}",
    )
    blueprint.record_once(lambda state: state.app.jinja_env.globals.update(template_globals))
    return blueprint


def typed_number(field: str) -> int | None:
    """None if it was left empty. What is no number gives 0, so that it is never taken for none."""
    return request.form.get(field, 0, type=int) if request.form.get(field, "").strip() else None
