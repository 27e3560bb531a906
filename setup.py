from glob import glob
from pathlib import Path

from setuptools import find_packages, setup

NAME = "continual_sweeper"
PACKAGES = ["sweeper_common", "sweeper_node", "roomba_pomdp_node", "sweeper_sim", "sweeper_cli"]


def shared(*folders: str) -> list[tuple[str, list[str]]]:
    """Every file of these folders, for the package's share directory, where ROS tools look."""
    files = (Path(name) for folder in folders for name in sorted(glob(f"{folder}/**/*.*", recursive=True)))
    return [(f"share/{NAME}/{file.parent}", [str(file)]) for file in files if file.suffix != ".pyc"]


setup(
    name=NAME,
    version="0.1.0",
    description="Patrol where things happen, and find the way by bumper alone: ROS 2 nodes for TurtleBot and Create",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[*PACKAGES, *(f"{package}.*" for package in PACKAGES)]),
    package_data={"sweeper_common": ["data/*/*.*", "data/*/*/*.*"], "sweeper_cli.report.widgets": ["*.css", "*.js"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *shared("launch", "config", "worlds", "models"),
    ],
    install_requires=[
        "matplotlib>=3.6",
        "numba>=0.59",
        "numpy>=1.24",
        "onnxruntime>=1.17",
        "pillow>=9.1",
        "pydantic>=2.5",
        "pyyaml>=5.4",
        "rich>=13",
        "scipy>=1.10",
        "typer>=0.16",
    ],
    extras_require={
        "train": ["onnx>=1.15", "safetensors>=0.4", "torch>=2.5"],
        "test": ["build", "hypothesis", "import-linter>=2.18", "mypy", "playwright", "pytest", "ruff", "types-PyYAML"],
    },
    entry_points={
        "console_scripts": [
            "sweeper = sweeper_cli.main:main",
            "sweeper_node = sweeper_cli.ros.node_main:main",
            "roomba_pomdp_node = roomba_pomdp_node.ros.node:main",
            "camera_node = sweeper_node.ros.camera_node:main",
            "events_node = sweeper_sim.ros.events:main",
            "loopback_clock = sweeper_sim.ros.loopback_clock:main",
            "stage_simulation = sweeper_sim.gazebo.stage:main",
            "stage_robot = sweeper_cli.robot.stage:main",
            "start_nav2 = sweeper_sim.ros.start_nav2:main",
        ],
    },
)
