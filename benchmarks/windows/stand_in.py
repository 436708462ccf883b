"""COM objects in place of Excel's, which count each call back to them. Windows only."""

from collections import Counter
from functools import cache
from typing import Any

import pythoncom
import pywintypes
from win32com.server.policy import DynamicPolicy

# Its stubs lack most of what is used here.
_com: Any = pythoncom
_RANGE_IID = "{00020846-0000-0000-C000-000000000046}"
_OTHER_IID = "{000208DA-0000-0000-C000-000000000046}"
CALLS: Counter[str] = Counter()


@cache
def _type_info(name: str) -> Any:
    """xlwings asks an object for its type's name, and knows a Range by its IID."""
    library = _com.CreateTypeLib2(_com.SYS_WIN32, f"{name}.tlb")
    info = library.CreateTypeInfo(name, pythoncom.TKIND_DISPATCH)
    info.SetGuid(pywintypes.IID(_RANGE_IID if name == "Range" else _OTHER_IID))
    return info.QueryInterface(pythoncom.IID_ITypeInfo)


class _Object:
    def __init__(self, name: str, members: dict[str, Any]) -> None:
        self.name, self.members = name, members

    def _dynamic_(self, member: str, *_: Any) -> Any:
        CALLS[member] += 1
        return self.members[member.lower()]


class _Policy(DynamicPolicy):
    _obj_: _Object

    def _GetTypeInfoCount_(self) -> int:  # noqa: N802
        CALLS["GetTypeInfoCount"] += 1
        return 1

    def _GetTypeInfo_(self, *_: Any) -> Any:  # noqa: N802
        CALLS["GetTypeInfo"] += 1
        return 0, _type_info(self._obj_.name)


def com_object(name: str, **members: Any) -> Any:
    return _com.WrapObject(_Policy(_Object(name, members)))


BOOK = com_object("Workbook", worksheets=[], application=com_object("Application", hwnd=1))
_SHEET = com_object("Worksheet", parent=BOOK)


def com_range(rows: Any) -> Any:
    return com_object(
        "Range",
        value=rows,
        worksheet=_SHEET,
        row=1,
        column=1,
        rows=com_object("Range", count=len(rows)),
        columns=com_object("Range", count=len(rows[0])),
    )
