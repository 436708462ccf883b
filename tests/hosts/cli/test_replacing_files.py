"""What -o does to a file that is already there."""

import os
import stat
import zipfile
from pathlib import Path

import pytest

DATA = "x,y\n1,3\n2,5\n3,8\n"


@pytest.fixture
def old():
    Path("kept").mkdir()
    Path("kept/old.xlsx").write_text("old")
    return Path("kept/old.xlsx")


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_permissions_are_kept_and_the_time_is_new(fit, old, mode):
    old.chmod(mode)
    os.utime(old, (0, 0))
    fit(DATA, "-o", str(old))
    assert (zipfile.is_zipfile(old), stat.S_IMODE(old.stat().st_mode)) == (True, mode)
    assert old.stat().st_mtime > 0


def test_a_symbolic_link_leads_to_the_new_report(fit, old):
    Path("link.xlsx").symlink_to(old)
    fit(DATA, "-o", "link.xlsx")
    assert (Path("link.xlsx").readlink(), zipfile.is_zipfile(old)) == (old, True)
    assert list(old.parent.iterdir()) == [old]


def test_a_link_that_loops_is_refused(fit):
    Path("loop.xlsx").symlink_to("loop.xlsx")
    assert "can't be written" in fit(DATA, "-o", "loop.xlsx")


def test_a_read_only_file_is_left_alone(fit, old):
    old.chmod(0o444)
    assert "read-only" in fit(DATA, "-o", str(old))
    assert old.read_text() == "old"


def test_a_file_is_not_parted_from_its_other_name(fit, old):
    Path("twin.xlsx").hardlink_to(old)
    assert "hard link" in fit(DATA, "-o", "twin.xlsx")
    assert (old.samefile("twin.xlsx"), old.read_text()) == (True, "old")
