"""Writes docs/parameters.md from the settings models: ./run python test/support/parameter_reference.py"""

from pathlib import Path
from typing import Literal, get_args, get_origin

import yaml
from pydantic_core import to_jsonable_python

from roomba_pomdp_node.pilot.settings import NodeSettings as EscapeSettings
from sweeper_cli.robot.base import Base
from sweeper_node.patrol.perception.camera import CameraSettings
from sweeper_node.patrol.settings import LIVE, NodeSettings

PAGE = Path(__file__).parents[2] / "docs/parameters.md"
INTRODUCTION = """\
# Parameters

Generated from the settings models by `./run python test/support/parameter_reference.py`.

A parameter file may use the node's name, which matches in any namespace, or `/**`. `1` does for `1.0`, lists may
nest, and keys and choices may be in any letter case. An unknown key or a value out of range stops the node with one
line that names it. Parameters marked *live* follow `ros2 param set`; the rest are refused with a reason. On the
command line, give a nested list as text: `ros2 param set sweeper_node patrol_area '"[[0, 0], [5, 0], [5, 4]]"'`.
"""
SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def reference():
    tables = [
        table("sweeper_node", NodeSettings, LIVE),
        table("camera_node", CameraSettings, CameraSettings.model_fields.keys() - {"robot_base_frame"}),
        table("roomba_pomdp_node", EscapeSettings),
        table("Base presets", Base),
    ]
    return "\n".join([INTRODUCTION, *tables])


def table(title, model, live=()):
    rows = [
        f"| `{name}`{' *live*' * (name in live)} | {default(field)} | {allowed(field)} | {field.description} |"
        for name, field in model.model_fields.items()
    ]
    return "\n".join([f"## {title}\n", "| Name | Default | Allowed | Meaning |", "|---|---|---|---|", *rows, ""])


def default(field):
    if field.is_required():
        return "required"
    value = round(field.default, 3) if isinstance(field.default, float) else to_jsonable_python(field.default)
    return f"`{yaml.safe_dump([value], default_flow_style=True, width=200).strip()[1:-1]}`"


def allowed(field):
    if get_origin(field.annotation) is Literal:
        return ", ".join(get_args(field.annotation))
    limits = ((sign, getattr(rule, kind, None)) for rule in field.metadata for kind, sign in SIGNS.items())
    return ", ".join(f"{sign} {limit:g}" for sign, limit in limits if limit is not None)


if __name__ == "__main__":
    PAGE.write_text(reference())
