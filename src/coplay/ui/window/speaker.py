"""Plays the sounds. On a machine with no audio, the game goes on in silence."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from coplay.ui.art.sounds import wav
from coplay.ui.scene.sounds import SOUNDS, Sound


@contextmanager
def _no_complaints() -> Iterator[None]:
    """With no sound card, ALSA writes a screenful straight to standard error."""
    with os.fdopen(os.dup(2), "wb") as kept, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


class Loudspeaker:
    """One window's sound. It stays muted from round to round."""

    def __init__(self) -> None:
        self.muted = False
        try:
            with _no_complaints():
                pygame.mixer.init(buffer=512)
            self._sounds = {sound: pygame.mixer.Sound(io.BytesIO(wav(sound))) for sound in SOUNDS}
        except (pygame.error, NotImplementedError):
            self._sounds = {}

    def play(self, sounds: Iterable[Sound]) -> None:
        for sound in sounds if self._sounds and not self.muted else ():
            self._sounds[sound].play()

    def close(self) -> None:
        if self._sounds:
            pygame.mixer.quit()
