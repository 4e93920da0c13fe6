"""A result: one pattern with the proved bounds of its support."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gminer.patterns.canonical import count_automorphisms, pattern_id
from gminer.patterns.notation import in_reading_order, to_text
from gminer.patterns.pattern import Pattern

if TYPE_CHECKING:
    from gminer.support.bounds import Bounds


@dataclass(frozen=True)
class Row:
    """`support` ≤ the true value ≤ `upper`. The counts are None where they were not made."""

    id: str
    pattern: Pattern
    measure: str
    support: float
    upper: float | None
    exact: bool
    images: int | None
    embeddings: int | None

    @classmethod
    def of_form(cls, form: Pattern, measure: str, bounds: "Bounds") -> "Row":
        """The row of a mined pattern, which is in canonical form and has no wildcards."""
        images = bounds.images
        embeddings = None if images is None else images * count_automorphisms(form)
        return cls(pattern_id(form), in_reading_order(form), measure, *bounds.stated(), images, embeddings)

    @property
    def n_vertices(self) -> int:
        return self.pattern.n_vertices

    @property
    def n_edges(self) -> int:
        return self.pattern.n_edges

    def to_dict(self) -> dict[str, Any]:
        """The row as `--json` prints it, which is also a valid pattern file."""
        names = self.pattern.names
        return {
            "id": self.id,
            "pattern": to_text(self.pattern),
            "n_vertices": self.n_vertices,
            "n_edges": self.n_edges,
            "measure": self.measure,
            "support": self.support,
            "upper": self.upper,
            "exact": self.exact,
            "images": self.images,
            "embeddings": self.embeddings,
            "vertices": dict(zip(names, self.pattern.labels, strict=True)),
            "edges": [
                [names[a], names[b]] if label is None else [names[a], names[b], label]
                for a, b, label in self.pattern.edges
            ],
        }
