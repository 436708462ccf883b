import tempfile

import pytest

from tests.support.data import HOUSES
from tests.support.excel import Excel
from tests.support.stand_in_dll import StandInDll


@pytest.fixture
def dll():
    return StandInDll()


@pytest.fixture
def excel(addin, dll, tmp_path, monkeypatch):
    """A workbook with the house table in A1:B6. Temporary files go to `tmp_path`."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    excel = Excel(addin, dll)
    excel.fill("A1", HOUSES)
    return excel
