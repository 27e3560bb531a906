"""The smallest SettingsNode, run as a process by test_parameters.py."""

from pydantic import Field

from sweeper_common.ros.node import SettingsNode, run_node
from sweeper_common.settings import Settings


class Wheels(Settings):
    count: int = Field(2, description="How many.", ge=1)


class ExampleSettings(Settings):
    speed: float = Field(0.3, description="Metres per second.", gt=0, le=2)
    limit: float | None = Field(None, description="Seconds.", gt=0)
    goal: tuple[float, float] = Field((0.0, 0.0), description="x and y.")
    area: tuple[tuple[float, float], ...] = Field((), description="Corners.")
    wheels: Wheels = Wheels()


class ExampleNode(SettingsNode):
    def __init__(self):
        super().__init__("example_node", ExampleSettings, live={"speed"})
        self.settings_changed()

    def settings_changed(self):
        print(f"settings: {self.settings}", flush=True)

    def stop(self):
        print("stopped safely", flush=True)


if __name__ == "__main__":
    run_node(ExampleNode)
