"""What the pages of every feature have in common."""

from flask import Blueprint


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
