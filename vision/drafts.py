"""Files that appear whole or not at all."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write what then replaces ``path``. Each writer has its own, and a failed one leaves nothing."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}{path.suffix}")  # some writers choose their format by the suffix
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
