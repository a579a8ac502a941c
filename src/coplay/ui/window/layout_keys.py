"""Keys by their place on the keyboard, so that W, A, S and D lie together under any layout."""

from string import ascii_lowercase
from typing import Any

import pygame

_BY_PLACE = {pygame.KSCAN_A + index: letter for index, letter in enumerate(ascii_lowercase)}
_BY_PLACE |= {pygame.KSCAN_1 + index: digit for index, digit in enumerate("1234567890")}
_BY_PLACE |= dict(zip(range(pygame.KSCAN_MINUS, pygame.KSCAN_MINUS + 5), "-=[]\\", strict=True))
_BY_PLACE |= dict(zip(range(pygame.KSCAN_SEMICOLON, pygame.KSCAN_SEMICOLON + 6), ";'`,./", strict=True))
_SCANCODES = 512


def key_name(event: pygame.Event) -> str:
    """A key's name in key maps. One that types a character is named by what it types on a US keyboard."""
    return _BY_PLACE.get(getattr(event, "scancode", 0)) or pygame.key.name(event.key)


def printed_keys() -> dict[str, str]:
    """What the present layout prints on each key, where a US keyboard has another character."""
    # Looking up a character in this table gives the place of the key that types it.
    places: Any = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    typed = {places[code]: chr(code) for code in range(0x21, 0x100) if not chr(code).isupper()}
    return {
        name.upper(): typed[place].upper()
        for place, name in _BY_PLACE.items()
        if not name.isdigit() and typed.get(place, name) != name
    }
