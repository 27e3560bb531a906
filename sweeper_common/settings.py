"""Typed settings, read from YAML, with errors that name the key and the remedy."""

import difflib
import math
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Literal, TypeVar, get_origin

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator, model_validator

from sweeper_common.errors import InputError

MAX_YAML_BYTES, MAX_NAMESPACES = 1_000_000, 16


class Settings(BaseModel):
    """Base of every group of settings. Keys and choices may be written in any letter case."""

    model_config = ConfigDict(frozen=True, extra="forbid", protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        lowered = {str(key).lower(): value for key, value in values.items()}
        if len(lowered) < len(values):
            raise ValueError("a key is given twice, in different letter case; keep one")
        unknown = [key for key in lowered if key not in cls.model_fields]
        if unknown and cls.model_config["extra"] == "forbid":
            raise ValueError(f"unknown setting '{unknown[0]}'; {suggestion(unknown[0], cls.model_fields)}")
        return lowered

    @field_validator("*", mode="before")
    @classmethod
    def _check_value(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[str(info.field_name)].annotation
        if kind in (float, int, float | None, int | None) and isinstance(value, bool):
            raise ValueError("should be a number")
        return value.lower() if get_origin(kind) is Literal and isinstance(value, str) else value

    @field_validator("*")
    @classmethod
    def _refuse_nan(cls, value: Any) -> Any:
        if isinstance(value, float) and math.isnan(value):
            raise ValueError("should be a number")
        return value


Model = TypeVar("Model", bound=BaseModel)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """What to type in place of a word that is not among the choices."""
    known = sorted(choices)
    close = difflib.get_close_matches(word, known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"


def validate(model: type[Model], values: Mapping[str, Any], source: str | Path) -> Model:
    """Check `values`, which came from `source`, against a model."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{source}: {'; '.join(map(_explain, error.errors()))}") from None


def _explain(problem: Mapping[str, Any]) -> str:
    key = ".".join(map(str, problem["loc"]))
    reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if problem["type"] == "missing":
        return f"'{key}' is missing; add it"
    if isinstance(problem["input"], Mapping):
        return f"{key}: {reason}" if key else str(reason)
    return f"'{key}' is {problem['input']!r:.60}: {reason}"


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.YAMLError(f"'{key.value}' is given again on line {key.start_mark.line + 1}; keep one")
            seen.add(str(key.value))
        return node


# launch_ros writes lists with this tag.
_Loader.add_constructor("tag:yaml.org,2002:python/tuple", _Loader.construct_yaml_seq)  # type: ignore[type-var]


def read_yaml(path: str | Path) -> dict[str, Any]:
    """The keys and values of a YAML file."""
    try:
        with Path(path).open("rb") as file:
            if Path(path).stat().st_size > MAX_YAML_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_YAML_BYTES:,} bytes; is it the right file?")
            content = yaml.load(file, _Loader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} should hold 'key: value' lines; is it the right file?")
    return content


def read_parameters(path: str | Path, node_name: str) -> dict[str, Any]:
    """What a ROS parameter file gives to a node of this name, in any namespace. Later sections win.

    A key without a value is not set, as for the node.
    """
    sections = [
        values for name, values in node_sections(read_yaml(path), path) if fnmatch(node_name, name.rpartition("/")[2])
    ]
    if not sections:
        raise InputError(f"{path} has no parameters for this node; put them under '{node_name}: ros__parameters:'")
    merged = {key: value for values in sections for key, value in values.items() if value is not None}
    merged.pop("use_sim_time", None)  # rclpy's own
    return merged


def node_sections(tree: Any, path: str | Path, names: tuple[str, ...] = ()) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each `ros__parameters` in a tree of namespaces, with the pattern of the nodes that it is for."""
    if not isinstance(tree, dict) or len(names) > MAX_NAMESPACES:
        raise InputError(f"{path}: '{'/'.join(names)}' must be under a node's name and 'ros__parameters:'")
    for key, branch in tree.items():
        if key != "ros__parameters":
            yield from node_sections(branch, path, (*names, str(key)))
        elif not names or not isinstance(branch, dict | None):
            raise InputError(f"{path}: 'ros__parameters' needs a node's name above and keys below")
        else:
            pattern = "/".join(name.strip("/") for name in names)
            is_bare = "/" not in names[0] and len(names) == 1 and pattern != "**"
            yield f"/**/{pattern}" if is_bare else f"/{pattern}", branch or {}
