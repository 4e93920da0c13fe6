"""Lists images root after root, so that those which begin alike stand together."""

import numpy as np

from gminer.compiled import kernel
from gminer.matching.kernels.adjacency import next_member
from gminer.matching.kernels.backtrack import EXHAUSTED, Space, backtrack, make_stack
from gminer.matching.kernels.plan import Plan
from gminer.work import UNLIMITED


@kernel
def list_images(space: Space, plan: Plan, cursor: np.ndarray, images: np.ndarray) -> int:
    """Fill `images` from `cursor` on, and return how many there are. Its root ends as -1."""
    stack, found = make_stack(plan), 0
    cursor[0] = next_member(space.domains, plan.role[0], cursor[0])
    while cursor[0] >= 0 and found < len(images) and not space.stop[0]:
        room = images[found:]
        outcome, more, _ = backtrack(space, plan, stack, cursor, room, len(room), UNLIMITED)
        found += more
        if outcome == EXHAUSTED:
            cursor[0] = next_member(space.domains, plan.role[0], cursor[0] + 1)
            for depth in range(1, len(cursor)):
                cursor[depth] = 0
    return found
