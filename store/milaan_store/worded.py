"""Column types that keep a `Worded` message's values, so that any language can show it."""

import json
from typing import Any

from sqlalchemy import JSON, Dialect, Text, TypeDecorator

from milaan_engine.errors import Worded
from milaan_engine.text.storable import storable

_MARK = "$worded"
_OPENING = f'{{"{_MARK}"'


def _packed(value: Any) -> Any:
    if isinstance(value, Worded):
        return {_MARK: [str(value), value.wording, _packed(value.values)]}
    if isinstance(value, dict):
        # A file's own metadata may have any key.
        return {key: _packed(inner) for key, inner in value.items() if key != _MARK}
    return list(map(_packed, value)) if isinstance(value, list | tuple) else value


def _unpacked(value: Any) -> Any:
    if isinstance(value, dict):
        if _MARK in value:
            return Worded.of(*_unpacked(value[_MARK]))
        return {key: _unpacked(inner) for key, inner in value.items()}
    return list(map(_unpacked, value)) if isinstance(value, list) else value


class WordedText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value and value.startswith(_OPENING) and not isinstance(value, Worded):
            value = Worded.of(value, value, {})
        if isinstance(value, Worded):
            value = json.dumps(_packed(value), ensure_ascii=False, default=str)
        return value and storable(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return _unpacked(json.loads(value)) if value and value.startswith(_OPENING) else value


class WordedJson(TypeDecorator[Any]):
    impl = JSON(none_as_null=True)
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return _packed(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return _unpacked(value)

    def coerce_compared_value(self, op: Any, value: Any) -> Any:
        return self.impl_instance.coerce_compared_value(op, value)
