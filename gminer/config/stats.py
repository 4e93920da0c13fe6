"""The options of `weights` and `estimate`."""

from typing import Annotated, Any, Literal

from gminer.config.model import Json, Settings, about
from gminer.errors import InputError

SCHEMES = ("fmn", "minvar", "ind", "eqw")
LARGEST = 1e100  # of a value: its square, summed over any table, is still a float
BAD_RANGE = "--range takes two finite numbers up to 1e100, the lower first, as in --range 1 10."


def as_range(given: Any) -> tuple[float, float]:
    try:
        low, high = given
        return float(low), float(high)
    except (TypeError, ValueError):
        raise InputError(BAD_RANGE) from None


class ExampleOptions(Settings, frozen=True, kw_only=True):
    objects: Annotated[
        str | list[str | int] | None,
        about("The columns that name each row's objects.", "COLUMN,..."),
    ] = None
    shared_objects: Annotated[
        bool, about("The columns are one population: the same id is the same object in each.")
    ] = False
    list_separator: Annotated[
        str | None, about("What divides several objects in one cell.", "TEXT")
    ] = None
    header: Annotated[
        bool | None, about("Whether the table starts with column names.", off="--no-header")
    ] = None
    delimiter: Annotated[
        str | None, about("What separates the table's columns.", "CHARACTER|tab|space")
    ] = None
    comments: Annotated[
        str | None, about("The marks that start a comment line, if not # and %.", "MARKS|none")
    ] = None
    encoding: Annotated[str | None, about("The table's encoding, if not UTF-8.", "NAME")] = None
    sheet: Annotated[str | None, about("The workbook's sheet.", "NAME")] = None

    @property
    def object_columns(self) -> list[str]:
        given = self.objects.split(",") if isinstance(self.objects, str) else self.objects or []
        return [name for name in (str(name).strip() for name in given) if name]

    def __post_init__(self) -> None:
        if not self.object_columns:
            raise InputError("Name the columns that hold objects, as in --objects person,movie.")


class WeightOptions(ExampleOptions, frozen=True, kw_only=True):
    scheme: Annotated[
        Literal["fmn", "minvar", "ind", "eqw", "all"], about("How rows are weighted.")
    ] = "fmn"
    gap: Annotated[
        float | None,
        about(
            "How near FMN must come to ν*, as a share. By default within 0.001, "
            "and exact if a budget of work allows.",
            "SHARE",
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gap is not None and not 1e-9 <= self.gap < 1:
            raise InputError(f"--gap can't be {self.gap:g}: give a share from 1e-9 to below 1.")


class EstimateOptions(WeightOptions, frozen=True, kw_only=True):
    value: Annotated[str | None, about("The column whose mean is wanted.", "COLUMN")] = None
    by: Annotated[
        str | None, about("Estimate each group of this column too, and compare them.", "COLUMN")
    ] = None
    range: Annotated[
        tuple[float, float] | None,
        about("The least and greatest value possible. A guarantee needs it.", "LOW HIGH"),
    ] = None
    variance: Annotated[
        float | None,
        about("A bound on one value's variance, known apart from this sample.", "NUMBER"),
    ] = None
    confidence: Annotated[
        float, about("How often the interval must hold the true mean.", "SHARE", gt=0, lt=1)
    ] = 0.95
    decimal: Annotated[
        Literal["point", "comma"] | None,
        about("The decimal mark, if the values don't show it.", "point|comma"),
    ] = None
    drop_missing: Annotated[bool, about("Leave out the rows that have no value.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.value is None:
            raise InputError("Name the column to average, as in --value rating.")
        low, high = self.range or (0, 1)
        if not (low >= -LARGEST and high <= LARGEST and high - low >= 1 / LARGEST):
            raise InputError(BAD_RANGE)
        if self.variance is not None and not 1 / LARGEST <= self.variance <= LARGEST:
            raise InputError(f"--variance can't be {self.variance:g}: give 1e-100 to 1e100.")


class WeightCommand(WeightOptions, frozen=True, kw_only=True):
    out: Annotated[
        str | None,
        about("Write the table with a weight column: CSV or Parquet.", "FILE", path="always"),
    ] = None
    json: Json = False


class EstimateCommand(EstimateOptions, frozen=True, kw_only=True):
    json: Json = False
