"""Plays the sounds. On a machine with no audio, the game goes on in silence."""

import io
from collections.abc import Iterable

import pygame

from coplay.ui.art.sounds import wav
from coplay.ui.scene.sounds import SOUNDS, Sound


class Loudspeaker:
    """One window's sound. It stays muted from round to round."""

    def __init__(self) -> None:
        self.muted = False
        try:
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
