"""The sounds, made from tones and noise. Nothing here needs a loudspeaker."""

import functools
import io
import wave
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from coplay.ui.scene.sounds import Sound

_RATE = 22_050
Samples = NDArray[np.float64]


@functools.cache
def wav(sound: Sound) -> bytes:
    """The sound as a WAV file, in mono."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, _RATE, 0, "NONE", ""))
        writer.writeframes((np.clip(_SOUNDS[sound](), -1, 1) * 32_767).astype("<i2").tobytes())
    return file.getvalue()


def _faded(samples: Samples, volume: float) -> Samples:
    """It swells within 3 ms and dies away to nothing, so that neither end clicks."""
    swell = np.minimum(1, np.arange(len(samples)) / (0.003 * _RATE))
    return samples * swell * np.linspace(1, 0, len(samples)) ** 2 * volume


def _tone(hertz: float, seconds: float, volume: float, slide: float = 1, bright: float = 0.2) -> Samples:
    """Its pitch ends at `slide` times its first. `bright` is the strength of its overtone."""
    phase = np.cumsum(np.geomspace(hertz, hertz * slide, int(seconds * _RATE))) * 2 * np.pi / _RATE
    return _faded(np.sin(phase) + bright * np.sin(3 * phase), volume)


def _noise(seconds: float, volume: float, dull: int) -> Samples:
    """Each sample is the mean of `dull` random ones."""
    noise = np.random.default_rng(dull).uniform(-1, 1, int(seconds * _RATE))
    return _faded(np.convolve(noise, np.ones(dull) / np.sqrt(dull), "same"), volume)


def _row(gap: float, *parts: Samples) -> Samples:
    """The parts, each beginning so many seconds after the last."""
    starts = [int(index * gap * _RATE) for index in range(len(parts))]
    mixed = np.zeros(max(start + len(part) for start, part in zip(starts, parts, strict=True)))
    for start, part in zip(starts, parts, strict=True):
        mixed[start : start + len(part)] += part
    return mixed


_SOUNDS: dict[Sound, Callable[[], Samples]] = {
    "take": lambda: _tone(420, 0.08, 0.22, slide=1.8),
    "put": lambda: _tone(330, 0.09, 0.24, slide=0.55),
    "chop": lambda: _row(0, _noise(0.04, 0.16, dull=4), _tone(190, 0.07, 0.25, slide=0.6)),
    "fry": lambda: _row(0.12, *(_noise(0.7 - 0.1 * each, 0.05, dull=1 + each % 2) for each in range(3))),
    "ready": lambda: _tone(1568, 0.45, 0.13, bright=0.1),
    "warning": lambda: _row(0.15, *[_tone(932, 0.13, 0.17, bright=0.45)] * 3),
    "order": lambda: _row(0.13, _tone(988, 0.3, 0.15), _tone(784, 0.4, 0.15)),
    "served": lambda: _row(0.07, *(_tone(hertz, 0.4, 0.16) for hertz in (523, 659, 784, 1047, 1319))),
    "lost": lambda: _row(0.16, _tone(262, 0.2, 0.2, bright=0.4), _tone(208, 0.4, 0.2, 0.85, bright=0.4)),
    "words": lambda: _row(0.065, *(_tone(hertz, 0.07, 0.13, slide=1.15) for hertz in (620, 520, 700))),
    "hurry": lambda: _tone(1175, 0.06, 0.2),
    "star": lambda: _row(0.06, _tone(1047, 0.3, 0.16), _tone(1568, 0.5, 0.16)),
}
