"""Where on the floor a camera's pixel looks."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from sweeper_common.arrays import Floats
from sweeper_common.settings import Settings


class CameraSettings(Settings):
    robot_base_frame: str = Field("base_link", min_length=1, description="A frame of the robot whose z axis is up.")
    floor_height: float = Field(0.0, ge=-5, le=5, description="The floor's z in that frame, metres.")
    max_range: float = Field(4.0, gt=0, le=50, description="Objects further from the camera are left out, metres.")


@dataclass(frozen=True)
class Camera:
    """A pinhole. `intrinsics` is (3, 3), and `mounting` (4, 4) takes the optical frame to the robot's."""

    intrinsics: Floats
    mounting: Floats

    def on_floor(self, pixels: Floats, settings: CameraSettings) -> Floats:
        """[n, (u, v)] to [n, (x, y, z)] in the robot's frame; NaN above the horizon or out of range."""
        rays = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(self.intrinsics).T
        rays, eye = rays @ self.mounting[:3, :3].T, self.mounting[:3, 3]
        with np.errstate(divide="ignore", invalid="ignore"):
            depth = (settings.floor_height - eye[2]) / rays[:, 2]
            offsets = depth[:, None] * rays
        is_usable = (depth > 0) & (np.hypot(offsets[:, 0], offsets[:, 1]) <= settings.max_range)
        return np.where(is_usable[:, None], eye + offsets, np.nan)
