"""The trained networks of Carroll et al. 2019 as players, read from the raw arrays that PantheonRL has."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

import coplay
from coplay.gym.observer import Observation
from coplay.gym.policy import Policy

TRAININGS = ("ppo_sp", "ppo_bc", "pbt")
"""By self-play, beside a model of people, and in a population."""
Array = NDArray[np.float32]


@cache
def arrays_in(folder: Path) -> dict[str, Array]:
    """A network's arrays, by their names within the policy."""
    manifest = json.loads((folder / "model.json").read_text())["weightsManifest"][0]["weights"]
    numbers, arrays = np.fromfile(folder / "group1-shard1of1", np.float32), {}
    for entry in manifest:
        array, numbers = np.split(numbers, [np.prod(entry["shape"])])
        arrays[entry["name"].split("/pi/")[1]] = array.reshape(entry["shape"])
    return arrays


class TrainedPartner(Policy):
    """Plays the network that `training` gave for the kitchen, from the folder `data`."""

    observation = "lossless_2019"

    def __init__(self, data: Path, training: str) -> None:
        self._data, self._training = data, training

    def start(self, world: coplay.World, seat: int, seed: int) -> None:
        super().start(world, seat, seed)
        self._arrays = arrays_in(self._data / f"{self._training}_{world.name}_agent")
        self._chance = np.random.default_rng(seed)

    def choose(self, observation: Observation) -> int:
        arrays, signal = self._arrays, np.asarray(observation)
        for layer, margin in (("conv_initial", 2), ("conv_0", 1), ("conv_1", 0)):
            kernel = arrays[f"{layer}/kernel"]
            padded = np.pad(signal, ((margin, margin), (margin, margin), (0, 0)))
            windows = sliding_window_view(padded, kernel.shape[:2], axis=(0, 1))
            signal = _leaky(np.tensordot(windows, kernel, ((3, 4, 2), (0, 1, 2))) + arrays[f"{layer}/bias"])
        for layer in ("dense", "dense_1", "dense_2"):
            signal = _leaky(signal.ravel() @ arrays[f"{layer}/kernel"] + arrays[f"{layer}/bias"])
        logits = signal @ arrays["w"] + arrays["b"]
        return int(np.argmax(logits + self._chance.gumbel(size=len(logits))))


def _leaky(signal: Array) -> Array:
    return np.maximum(signal, 0.2 * signal)
