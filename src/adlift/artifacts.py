"""Fitted models as bytes that hold only data. `dbt retry` and `--defer` load them from earlier
runs, where a pickle could run anyone's code."""

import dataclasses
from importlib import import_module
from typing import Any

import lightgbm as lgb
import msgpack
import numpy as np

# Only dataclasses of these modules are rebuilt, field by field and without calling them.
_MODULES = (
    *(f"adlift.{name}" for name in ("crossfit", "encoding")),
    *(f"adlift.learners.{name}" for name in ("basis", "boosting", "classical", "linear", "pairs")),
    *(f"adlift.clicks.{name}" for name in ("boosted", "gci", "network", "small_trees")),
    *(f"equinox.nn.{name}" for name in ("_embedding", "_linear")),
)
_ARRAY, _NUMBER, _TUPLE, _BOOSTER, _RECORD = range(5)


def dumps(model: Any) -> bytes:
    return bytes(msgpack.packb(model, default=_pack, strict_types=True))


def loads(artifact: bytes) -> Any:
    return msgpack.unpackb(artifact, ext_hook=_unpack, strict_map_key=False)


def _pack(part: Any) -> msgpack.ExtType:
    if isinstance(part, tuple):
        return msgpack.ExtType(_TUPLE, dumps(list(part)))
    if isinstance(part, lgb.Booster):
        return msgpack.ExtType(_BOOSTER, part.model_to_string().encode())
    if dataclasses.is_dataclass(part):
        fields = {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
        return msgpack.ExtType(_RECORD, dumps([type(part).__module__, type(part).__name__, fields]))
    array = np.asarray(part)
    saved = dumps([array.dtype.str, list(array.shape), array.tobytes()])
    return msgpack.ExtType(_NUMBER if isinstance(part, np.generic) else _ARRAY, saved)


def _unpack(code: int, data: bytes) -> Any:
    if code == _TUPLE:
        return tuple(loads(data))
    if code == _BOOSTER:
        return lgb.Booster(model_str=data.decode())
    if code == _RECORD:
        return _record(*loads(data))
    kind, shape, cells = loads(data)
    # NumPy refuses to make objects of a buffer.
    array = np.frombuffer(cells, kind).reshape(shape)
    return array[()] if code == _NUMBER else array


def _record(module: str, name: str, fields: dict[str, Any]) -> Any:
    kind = getattr(import_module(module), name, None) if module in _MODULES else None
    if not (
        isinstance(kind, type) and dataclasses.is_dataclass(kind) and kind.__module__ == module
    ):
        raise ValueError(f"a stored model holds {module}.{name}, which is no part of a model")
    record = object.__new__(kind)
    vars(record).update({field.name: fields[field.name] for field in dataclasses.fields(kind)})
    return record
