"""How a feature gives the worker things to do. Its module lies in `tasks`."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy.orm import Session

from milaan_store.checks.models import Check
from milaan_store.jobs.models import Job
from milaan_store.jobs.operations import J
from milaan_worker import tasks
from milaan_worker.attempt import Attempt, TryLater

__all__ = ["Attempt", "TryLater", "after_check", "handles", "handles_batches", "periodic"]

One = Callable[[Attempt[J]], None]
Many = Callable[[list[Attempt[J]]], None]
CheckHook = Callable[[Session, Check], None]


@dataclass(frozen=True, slots=True)
class Handler:
    run: Many[Any]
    batch: int


HANDLERS: dict[type[Job], Handler] = {}
PERIODS: dict[str, float] = {}
PERIODIC: dict[str, Callable[[], None]] = {}
CHECK_HOOKS: list[CheckHook] = []


def handles(kind: type[J]) -> Callable[[One[J]], One[J]]:
    """A job whose handler returns without `finish`, `fail` or `defer` counts as done."""

    def register(run: One[J]) -> One[J]:
        HANDLERS[kind] = Handler(lambda attempts: run(attempts[0]), 1)
        return run

    return register


def handles_batches(kind: type[J], size: int) -> Callable[[Many[J]], Many[J]]:
    def register(run: Many[J]) -> Many[J]:
        HANDLERS[kind] = Handler(run, size)
        return run

    return register


def periodic(seconds: float) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Keep it short, and enqueue a job for anything slow or that must not be missed."""

    def register(run: Callable[[], None]) -> Callable[[], None]:
        name = f"{run.__module__.rpartition('.')[2]}.{run.__name__}"
        PERIODS[name], PERIODIC[name] = seconds, run
        return run

    return register


def after_check(hook: CheckHook) -> CheckHook:
    """Runs inside the transaction that stores a check's result."""
    CHECK_HOOKS.append(hook)
    return hook


@cache
def load_tasks() -> None:
    for module in pkgutil.iter_modules(tasks.__path__, f"{tasks.__name__}."):
        importlib.import_module(module.name)
