"""Python's garbage collector, which would scan a sheet's rows over and over as more are made."""

import gc


class CollectorPause:
    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_enabled:
            gc.enable()
