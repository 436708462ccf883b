"""How SheetFit's own processes use the processor."""

import os


def use_one_thread() -> None:
    """Before numpy loads. Its threads would wait on each other, and on Excel's."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
