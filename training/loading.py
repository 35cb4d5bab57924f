"""Read a corpus's sound, passing over the few broken files that real corpora hold."""

import sys
from collections.abc import Iterator, Sequence

from inference.audio.recording import Recording
from inference.errors import GaeulError
from training.corpora import Row
from training.progress import progress


def readable(rows: Sequence[Row], title: str) -> Iterator[tuple[Row, Recording]]:
    """If no file can be read, the error of the first is raised."""
    errors = []
    for row in progress(rows, title):
        try:
            yield row, row.recording()
        except GaeulError as error:
            errors.append(error)
    if errors and len(errors) == len(rows):
        raise errors[0]
    if errors:
        print(f"{len(errors)} of {len(rows)} recordings could not be read and are left out.", file=sys.stderr)
