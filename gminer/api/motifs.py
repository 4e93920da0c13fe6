"""The motif table from Python."""

from typing import TYPE_CHECKING, Any, Unpack

from gminer.api.mine import Mining
from gminer.api.results import Result
from gminer.config.keywords import keywords
from gminer.config.motifs import MotifOptions
from gminer.files import PathLike

if TYPE_CHECKING:
    from gminer.config.typed import MotifKeywords


@keywords(MotifOptions)
def motifs(
    graph: Any = None,
    *,
    config: PathLike | None = None,
    progress: bool = False,
    **options: "Unpack[MotifKeywords]",
) -> Result:
    """Return a row for each connected induced pattern of `size` vertices, with its exact images.

    With `significance`, each count is tested against that many rewirings, classes that occur only
    there get a row too, and the most telling come first. Otherwise the commonest do.
    """
    return Mining(graph, config, options, MotifOptions).finish(progress)
