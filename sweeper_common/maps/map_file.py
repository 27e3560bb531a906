"""Reads map_server files by the rules of Nav2 Jazzy, except that the map saver's grey is always unknown."""

import warnings
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import ConfigDict, Field, FiniteFloat, model_validator

from sweeper_common.errors import InputError
from sweeper_common.maps.grid import Grid
from sweeper_common.maps.occupancy import LETHAL, MAX_CELLS, UNKNOWN, OccupancyMap
from sweeper_common.settings import Settings, read_yaml, validate

# The saver writes this for unmapped space, and its own `free_thresh: 0.25` would reload it as free.
UNMAPPED_GREY = 205


class MapFile(Settings):
    model_config = ConfigDict(extra="ignore")  # as map_server does

    image: str
    resolution: float = Field(ge=0.001, le=10)
    origin: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    negate: bool
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)
    mode: Literal["trinary", "scale", "raw"] = "trinary"

    @model_validator(mode="after")
    def _check_thresholds(self) -> "MapFile":
        if self.free_thresh > self.occupied_thresh:
            raise ValueError("'free_thresh' is above 'occupied_thresh'; swap them")
        return self

    def occupancy_by_grey(self) -> NDArray[np.int8]:
        """The occupancy of each of the 256 greys."""
        grey = np.arange(256)
        if self.mode == "raw":
            return np.where(grey <= LETHAL, grey, UNKNOWN).astype(np.int8)
        chance = (grey if self.negate else 255 - grey) / 255
        if self.mode == "scale":
            table = np.rint(np.interp(chance, [self.free_thresh, self.occupied_thresh], [0, LETHAL]))
        else:
            table = np.select([chance >= self.occupied_thresh, chance <= self.free_thresh], [LETHAL, 0], UNKNOWN)
            table[UNMAPPED_GREY] = UNKNOWN
        return np.asarray(table, np.int8)


def load_map(path: str | Path) -> OccupancyMap:
    """Read a map's YAML file and the image that it names."""
    described = validate(MapFile, read_yaml(path), path)
    image = Path(path).parent / described.image
    try:
        grey, opaque = _read_image(image)
    except FileNotFoundError:
        raise InputError(f"{path}: the image {image} does not exist; correct 'image'") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(f"{image} is over the limit of {MAX_CELLS:,} cells; crop it or save it coarser") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{image} is not a whole PGM or PNG image ({error}); save the map again") from None
    occupancy = described.occupancy_by_grey()[grey[::-1]]
    if described.mode != "raw":
        occupancy[~opaque[::-1]] = UNKNOWN
    return OccupancyMap(Grid((grey.shape[0], grey.shape[1]), described.resolution, described.origin), occupancy)


def _read_image(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Each pixel's grey, and whether it is opaque."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        image = Image.open(path)
    with image:
        if image.width * image.height > MAX_CELLS:
            raise Image.DecompressionBombError
        if image.mode.startswith("I"):  # 16 bits, which Pillow would clip rather than scale
            return (np.asarray(image) >> 8).astype(np.uint8), np.ones((image.height, image.width), bool)
        pixels = np.asarray(image.convert("LA"))
    return pixels[..., 0], pixels[..., 1] == 255
