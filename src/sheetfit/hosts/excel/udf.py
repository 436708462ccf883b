"""The one function that xlwings exposes. `raw` keeps error cells apart from blanks and numbers."""

from typing import Any

import xlwings

from sheetfit.hosts.excel.requests import answer


@xlwings.func
@xlwings.arg("request", "raw")
@xlwings.arg("arguments", "raw")
@xlwings.ret("raw")
def call(request: Any, arguments: Any) -> Any:
    return answer(request, arguments)
