"""Where parents' lists and domains wait for their children, within a budget of memory."""

from collections import deque
from typing import Generic, TypeVar

import numpy as np

from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import Lists
from gminer.patterns.candidates import Size

BYTES_OF_AN_ENTRY, BYTES_OF_A_LIST = 400, 16
BLOCKS_OF_A_SHELF = 256  # smaller ones are joined, as a call extends the lists of one block
NOT_LISTED = -1
BLOCK, BEGIN, END = range(3)

T = TypeVar("T")


class Shelf(dict[int, T], Generic[T]):
    """Values by number. One that doesn't fit is left out, which only costs time."""

    def __init__(self, room: int) -> None:
        self.room, self.whole_room = room, room
        self.spare: deque[int] = deque()  # those that make way, once a quarter of the room is taken
        self._held: dict[int, tuple[Size, int]] = {}

    def put(self, size: Size, number: int, value: T, n_bytes: int) -> None:
        n_bytes += BYTES_OF_AN_ENTRY
        while n_bytes > self.room - self.whole_room * 3 // 4 and self.spare:
            self.drop(self.spare.popleft())
        if n_bytes <= self.room:
            self[number], self._held[number] = value, (size, n_bytes)
            self.room -= n_bytes

    def drop(self, number: int) -> None:
        if self.pop(number, None) is not None:
            self.room += self._held.pop(number)[1]

    def drop_below(self, least: Size) -> None:
        for number in self.smaller_than(least):
            self.drop(number)

    def smaller_than(self, least: Size) -> list[int]:
        return [number for number, (size, _) in self._held.items() if size < least]


class ListShelf(Shelf[Lists]):
    """Blocks of the lists of patterns of one size, whose `chosen` are serial numbers."""

    def __init__(self, room: int) -> None:
        super().__init__(room)
        self._parts: dict[Size, list[Lists]] = {}
        self._n_bytes: dict[Size, int] = {}
        self._n_blocks = 0

    def add(self, size: Size, lists: Lists) -> None:
        n_bytes = sum(part.nbytes for part in lists.between(0, lists.start[-1]))
        n_bytes += BYTES_OF_A_LIST * len(lists.chosen)
        if n_bytes:
            self._parts.setdefault(size, []).append(lists)
            self._n_bytes[size] = self._n_bytes.get(size, 0) + n_bytes
            if self._n_bytes[size] * BLOCKS_OF_A_SHELF >= self.whole_room:
                self._close(size)

    def close_blocks(self) -> None:
        """Let `find` see all that has been added."""
        for size in list(self._parts):
            self._close(size)

    def find(self, serials: np.ndarray) -> np.ndarray:
        """Return a row (BLOCK, BEGIN, END) for each pattern. The block may be NOT_LISTED."""
        if not self:
            return np.full((len(serials), 3), NOT_LISTED)
        blocks = self.values()
        held = np.concatenate([block.chosen for block in blocks])
        table = np.column_stack(
            (
                np.repeat([*self], [len(block.chosen) for block in blocks]),
                np.concatenate([block.start[:-1] for block in blocks]),
                np.concatenate([block.start[1:] for block in blocks]),
            )
        )
        order = np.argsort(held)
        places = order[np.searchsorted(held[order], serials) % len(held)]
        return np.where((held[places] == serials)[:, None], table[places], NOT_LISTED)

    def images(self, where: np.ndarray) -> Packed:
        return self[where[BLOCK]].between(where[BEGIN], where[END])

    def _close(self, size: Size) -> None:
        self._n_blocks += 1
        self.put(size, self._n_blocks, Lists.joined(self._parts.pop(size)), self._n_bytes.pop(size))
