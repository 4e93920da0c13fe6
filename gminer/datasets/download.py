"""One file from the web, whole or not at all."""

import http.client
import urllib.request
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from gminer.tables.lines import MAX_BYTES

SECONDS_OF_SILENCE = 20
BLOCK = 1 << 16


class DownloadFailed(Exception):
    """The argument is the cause."""


def download(address: str, path: Path) -> None:
    """Write to `path`, which must be a draft, and show the progress on stderr."""
    name = TextColumn("{task.description}", markup=False)
    columns = name, BarColumn(), DownloadColumn(), TransferSpeedColumn()
    try:
        with (
            urllib.request.urlopen(address, timeout=SECONDS_OF_SILENCE) as response,
            path.open("wb") as file,
            Progress(*columns, console=Console(stderr=True)) as progress,
        ):
            bar = progress.add_task(path.name, total=response.length)
            while block := response.read1(BLOCK):
                file.write(block)
                progress.advance(bar, len(block))
                if file.tell() > MAX_BYTES:
                    raise DownloadFailed(f"it is over the limit of {MAX_BYTES / 1e9:g} GB")
            if response.length:  # what was promised and has not come
                raise DownloadFailed("the connection ended early")
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DownloadFailed(str(getattr(error, "reason", error))) from None
