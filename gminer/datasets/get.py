"""A set of the catalogue, made into a graph file that needs no options."""

import hashlib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from gminer.datasets.catalogue import Dataset, File
from gminer.datasets.download import DownloadFailed, download
from gminer.datasets.samples import read_sample
from gminer.errors import GminerError, InputError
from gminer.files import replacing
from gminer.graph.generate import barabasi
from gminer.graph.load import read_graph
from gminer.graph.model import Graph
from gminer.graph.write import write_graph
from gminer.tables.lines import PACKED_SUFFIXES, open_source

GRAPH, NAMES, SOURCE = "graph.lg", "names.parquet", "SOURCE.txt"
PARTIAL_ENDINGS = (".part", ".partial", ".crdownload", ".download", ".opdownload", ".aria2", ".tmp")


def get_dataset(
    dataset: Dataset, folder: Path, origin: str | None = None, label_column: int | None = None
) -> Graph:
    """Write the set's graph into `folder`, with its credit and terms, and return it.

    `origin` takes the publisher's place: a file, a folder or a mirror's address.
    """
    if label_column is not None and dataset.label_column is None:
        raise InputError(f"{dataset.name} has no choice of labels. Leave out --label-column.")
    path, credit = folder / GRAPH, folder / SOURCE
    is_ours = credit.is_file() and credit.read_bytes().startswith(f"{dataset.name}: ".encode())
    if taken := [p for p in (path, credit, folder / NAMES) if p.exists() and not is_ours]:
        raise InputError(f"{taken[0]} is not from {dataset.name}. Move it, or give another --to.")
    graph = _graph(dataset, origin, label_column or dataset.label_column)
    with replacing(credit) as draft:
        draft.write_bytes(_credit(dataset))
    if graph.names is not None:
        _write_names(graph, folder / NAMES)
    write_graph(graph, path)  # last, since make takes it for the whole set
    return replace(graph, source=str(path), notes=())


def _graph(dataset: Dataset, origin: str | None, label_column: int | None) -> Graph:
    if dataset.barabasi is not None:
        if origin is not None:
            raise InputError(f"{dataset.name} is generated. Leave out --from.")
        return barabasi(**dataset.barabasi)
    with TemporaryDirectory(prefix="gminer-") as scratch:
        paths = {}
        for role, file in dataset.files.items():
            if origin is None or origin.startswith(("http://", "https://")):
                paths[role] = _downloaded(dataset, file, origin, Path(scratch))
            else:
                paths[role] = _found(dataset, file, Path(origin))
            _verify(dataset, file, paths[role])
        if label_column is not None:
            return read_sample(paths["graph"], paths["labels"], label_column)
        return read_graph(paths["graph"], labels=paths.get("labels"), **dataset.options)


def _downloaded(dataset: Dataset, file: File, mirror: str | None, scratch: Path) -> Path:
    if file.address is None:
        raise InputError(f"{dataset.name} can't be downloaded. {_by_hand(dataset)}")
    name = file.address.rpartition("/")[2]
    address = file.address if mirror is None else f"{mirror.removesuffix(name).rstrip('/')}/{name}"
    try:
        download(address, scratch / name)
    except DownloadFailed as cause:
        raise GminerError(f"Can't download {name}: {cause}. {_by_hand(dataset)}") from None
    return scratch / name


def _found(dataset: Dataset, file: File, origin: Path) -> Path:
    """A file that is named is the graph, whatever it is called, and the labels lie beside it."""
    if not origin.exists():
        raise InputError(f"--from {origin}: there is no such file or folder. Check the path.")
    if origin.is_file():
        if file is dataset.files["graph"]:
            return _whole(origin)
        origin = origin.parent
    for folder in origin / dataset.folder, origin:
        for ending in "", *PACKED_SUFFIXES:
            found = sorted(path for path in folder.glob(file.name + ending) if path.is_file())
            if found:  # the plain file, where a packed one lies beside it
                return _whole(min(found, key=_is_partial))
    raise InputError(f"{origin} has no {file.name}. {_by_hand(dataset)}")


def _is_partial(path: Path) -> bool:
    """Browsers and download tools mark an unfinished file by its ending, or by one beside it."""
    return path.name.lower().endswith(PARTIAL_ENDINGS) or any(
        Path(f"{path}{ending}").exists() for ending in PARTIAL_ENDINGS
    )


def _whole(path: Path) -> Path:
    if _is_partial(path):
        raise InputError(f"{path} is a download that has not finished. Finish it, or get it again.")
    return path


def _verify(dataset: Dataset, file: File, path: Path) -> None:
    if file.sha256 and hashlib.sha256(open_source(path).data).hexdigest() != file.sha256:
        raise InputError(
            f"{path.name} is not the file of {dataset.name}: its checksum differs. "
            "Get it again, or mine it as a graph of your own."
        )


def _by_hand(dataset: Dataset) -> str:
    wanted = " and ".join(file.address or file.name for file in dataset.files.values())
    where = f" from {dataset.publisher}" if dataset.way == "import" else ""
    return f"Fetch {wanted}{where} and then run: gminer datasets get {dataset.name} --from FOLDER"


def _credit(dataset: Dataset) -> bytes:
    lines = f"{dataset.name}: {dataset.about}", dataset.credit, dataset.publisher, dataset.terms
    return "".join(f"{line}\n" for line in lines).encode()


def _write_names(graph: Graph, path: Path) -> None:
    import pyarrow.parquet as pq

    with replacing(path) as draft:
        pq.write_table(pa.Table.from_arrays([graph.ids, graph.names], ["id", "name"]), draft)
