"""ROS parameters, declared and checked from one `Settings` definition.

Nested settings get dotted names. ROS has no nested lists or mappings, so those travel as text, as Nav2's
`footprint` does; a setting whose value is None is a parameter that is not set.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pydantic.fields import FieldInfo
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor

from sweeper_common.errors import InputError
from sweeper_common.settings import Settings, validate

S = TypeVar("S", bound=Settings)

INT64_MAX = 2**63 - 1


def to_settings(model: type[S], parameters: Mapping[str, Any], source: str) -> S:
    """Check parameter values, keyed by dotted name, against `model`. Raises InputError."""
    values: dict[str, Any] = {}
    for name, value in parameters.items():
        if value is None:
            continue
        *groups, key = name.split(".")
        group = values
        for part in groups:
            group = group.setdefault(part, {})
            if not isinstance(group, dict):
                raise InputError(f"{source}: '{part}' has both a value and the key '{name}'")
        group[key] = _from_parameter(value, f"{source}: {name}")
    return validate(model, values, source)


def declarations(settings: Settings, prefix: str = "") -> Iterator[tuple[str, Any, ParameterDescriptor]]:
    """The (name, value, descriptor) of each setting, as `declare_parameters` takes them."""
    plain = settings.model_dump(mode="json")
    for key, field in type(settings).model_fields.items():
        value = getattr(settings, key)
        if isinstance(value, Settings):
            yield from declarations(value, f"{prefix}{key}.")
        else:
            # JSON has no infinity, so floats are taken as they are.
            value = value if isinstance(value, float) else to_parameter(plain[key])
            yield prefix + key, value, _describe(field, value)


def to_parameter(value: Any) -> Any:
    """A YAML value in a form that ROS can hold: its lists are flat, of one type and not empty."""
    if isinstance(value, dict):
        return json.dumps(value)
    if not isinstance(value, list):
        return value
    kinds = {type(item) for item in value}
    if kinds == {int, float}:
        return [float(item) for item in value]
    if len(kinds) == 1 and kinds <= {bool, int, float, str}:
        return value
    return json.dumps(value, default=str)


def _from_parameter(value: Any, source: str) -> Any:
    if isinstance(value, str) and value.startswith("["):
        try:
            return json.loads(value)
        except ValueError as error:
            raise InputError(f"{source} starts with '[' but is not a list: {error}") from error
    return value.tolist() if hasattr(value, "tolist") else value


def _describe(field: FieldInfo, value: Any) -> ParameterDescriptor:
    # Dynamic typing lets 1 stand for 1.0; the settings model does the type checking.
    descriptor = ParameterDescriptor(description=field.description or "", dynamic_typing=True)
    low, high = _bound(field, "ge", "gt"), _bound(field, "le", "lt")
    if low is None and high is None:
        return descriptor
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if isinstance(value, float):
        descriptor.floating_point_range = [FloatingPointRange(from_value=float(low), to_value=float(high))]
    elif isinstance(value, int):
        descriptor.integer_range = [
            IntegerRange(from_value=int(max(low, -INT64_MAX)), to_value=int(min(high, INT64_MAX)))
        ]
    return descriptor


def _bound(field: FieldInfo, *kinds: str) -> float | None:
    limits = (getattr(rule, kind) for rule in field.metadata for kind in kinds if hasattr(rule, kind))
    return next(limits, None)
