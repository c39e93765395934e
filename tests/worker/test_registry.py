"""The lists are explicit, so something must notice what was left out of them."""

from pathlib import Path
from pkgutil import resolve_name

from milaan_store import base, hooks
from milaan_store.jobs.models import job_kinds
from milaan_web.chat import registry
from milaan_worker.registry import HANDLERS


def test_every_feature_with_models_is_listed():
    found = Path(base.__file__).parent.glob("*/models.py")
    assert {path.parent.name for path in found} == set(base.FEATURES)


def test_every_kind_of_job_has_a_handler():
    assert set(job_kinds().values()) == HANDLERS.keys()


def test_every_module_of_chat_requests_is_listed():
    found = Path(registry.__file__).parent.glob("requests/[a-z]*.py")
    assert {path.stem for path in found} == set(registry.MODULES)


def test_every_hook_exists():
    named = [hook for name, listed in vars(hooks).items() if name.isupper() for hook in listed]
    assert named and all(callable(resolve_name(hook)) for hook in named)
