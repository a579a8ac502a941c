"""The events in a step's info, which Python reads as words and a tensor library as numbers."""

from typing import Any, get_args

import numpy as np

from coplay.worlds.state import EventKind

EVENT_KINDS: tuple[str, ...] = get_args(EventKind)
_CPU = (1, 0)


class EventKinds(tuple[str, ...]):
    """A tuple of kinds of event. As a tensor, it is the count of each of `EVENT_KINDS`.

    TorchRL makes a tensor of every value in an info, which it cannot do with words. PyTorch asks an object
    for its numbers through DLPack first.
    """

    __slots__ = ()

    def __dlpack__(self, **options: Any) -> Any:
        return np.array([self.count(kind) for kind in EVENT_KINDS], np.float32).__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CPU
