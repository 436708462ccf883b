"""Writing a file whole or not at all."""

import uuid
from pathlib import Path


def save_whole(path: Path, content: bytes, staging_folder: Path | None = None) -> None:
    staged = (staging_folder or path.parent) / f".sheetfit-{uuid.uuid4().hex}.tmp"
    try:
        staged.write_bytes(content)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
