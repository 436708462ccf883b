"""Writing a file whole or not at all."""

import uuid
from pathlib import Path

from sheetfit.core.errors import FitError


def save_whole(path: Path, content: bytes, staging_folder: Path | None = None) -> None:
    staged = (staging_folder or path.parent) / f".sheetfit-{uuid.uuid4().hex}.tmp"
    try:
        staged.write_bytes(content)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def save_for_user(path: Path, content: bytes, advice: str) -> None:
    try:
        save_whole(path, content)
    except OSError as error:
        raise FitError(f"{path} can't be written ({error.strerror}); {advice}.") from None
