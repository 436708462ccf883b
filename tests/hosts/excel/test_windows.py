"""install.ps1, xlwings' real DLL and its COM server, under Wine. The tests share one install."""

import hashlib
import json
import re
import shutil
import subprocess
import threading
import time
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sheetfit.cells.errors import ERROR_NUMBERS
from tests.support import nist, wine
from tests.support.data import HOUSES, INTERCEPT, PRICE_AT_1300, ROOT, SLOPE, digits14
from tests.support.shop import Shop

pytestmark = pytest.mark.windows

SETTINGS = r"HKCU\Software\VB and VBA Program Settings\SheetFit"
SECURITY = r"HKCU\Software\Policies\Microsoft\Office\16.0\Excel\Security"
ATTACK_RULES = (
    r"HKLM\Software\Policies\Microsoft\Windows Defender\Windows Defender Exploit Guard\ASR\Rules"
)
DRIVE = wine.PREFIX / "drive_c"
# Spaces, an accent, letters outside the code page, and signs that shells take for their own.
USER = "Zoë 王 Жук & Co [1]"
PROFILE, FOLDER = DRIVE / USER, rf"C:\{USER}\SheetFit"


def install(*arguments, script=ROOT / "install.ps1", **environment):
    output = wine.powershell(script, *arguments, **environment)
    # Wine itself, very rarely, fails to initialise a new process.
    return wine.powershell(script, *arguments, **environment) if "0xc0000142" in output else output


def installed_environment():
    listing = wine.run("reg", "query", rf"{SETTINGS}\Install", "/v", "Environment")
    return next(iter(re.findall(r"sheetfit-env-\d+", listing)), None)


def installed_python():
    return wine.unix_path(FOLDER) / installed_environment() / "Scripts" / "python.exe"


def copy_of_source(folder):
    folder.mkdir()
    for name in ("install.ps1", "pyproject.toml", "requirements.lock", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "src", folder / "src")
    return folder


@contextmanager
def registry_value(key, name, value, kind="REG_DWORD"):
    wine.run("reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")
    yield
    wine.run("reg", "delete", key, "/v", name, "/f")


@contextmanager
def moved_away(path):
    elsewhere = path.rename(path.with_name("moved"))
    yield
    elsewhere.rename(path)


def startup_files():
    return sorted(DRIVE.glob("users/*/AppData/Roaming/Microsoft/Excel/XLSTART/*"))


def own_folders():
    return sorted(path.name for path in wine.unix_path(FOLDER).iterdir())


def session(*arguments, **settings):
    script = wine.windows_path(ROOT / "tests/support/windows_session.py")
    output = wine.run(
        installed_python(), "-I", "-B", script, json.dumps(HOUSES), *arguments, **settings
    )
    assert '{"slope"' in output, output
    return json.loads(output[output.index('{"slope"') :].splitlines()[0])


@pytest.fixture(scope="module")
def first_install():
    if not wine.is_ready():
        pytest.skip("Wine is not set up; .ci/run sets it up")
    wine.stop()
    wine.start()
    install("-Uninstall")
    shutil.rmtree(PROFILE, ignore_errors=True)
    yield install("-Folder", FOLDER)
    wine.stop()


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    """Where a workbook came from, with all that stock xlwings or Python would pick up there."""
    folder = tmp_path_factory.mktemp("shared")
    for name in ("sheetfit/__init__.py", "xlwings.py", "numpy.py", "sitecustomize.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"open({wine.windows_path(folder / 'ran')!r}, 'w')")
    (folder / "Scripts").mkdir()
    (folder / "Scripts/pythonw.exe").write_text("not a program")
    (folder / "xlwings.conf").write_text('"INTERPRETER_WIN","Scripts\\pythonw.exe"')
    return folder


@pytest.fixture(scope="module")
def seen(first_install, shared_folder):
    with registry_value(r"HKCU\Environment", "SHEETFIT_TEST_FOLDER", FOLDER, "REG_SZ"):
        planted = wine.windows_path(shared_folder)
        return session(folder=shared_folder, PYTHONPATH=planted, SHEETFIT_TEST_FOLDER=FOLDER)


@pytest.fixture
def uv_releases(tmp_path):
    """A loopback server laid out as uv's releases are."""
    archive = tmp_path / wine.UV_VERSION / "uv-x86_64-pc-windows-msvc.zip"
    archive.parent.mkdir()
    with zipfile.ZipFile(archive, "w") as package:
        package.write(wine.UV, "uv.exe")
    checksum = archive.with_suffix(".zip.sha256")
    checksum.write_text(f"{hashlib.sha256(archive.read_bytes()).hexdigest()} *{archive.name}\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", checksum
        server.shutdown()


def test_install_makes_a_real_call_and_builds_the_same_add_in_as_linux(first_install, addin):
    assert "got 2.5" in first_install
    assert "SheetFit is installed" in first_install
    assert [path.read_bytes() for path in startup_files()] == [addin.read_bytes()]


def test_results_come_back_through_com(seen):
    assert seen["slope"] == digits14(SLOPE)
    at_2000 = INTERCEPT + 2000 * SLOPE
    assert seen["spill"] == [[digits14(PRICE_AT_1300)], ["Error 2042"], [digits14(at_2000)]]
    assert (len(seen["row"]), seen["row"][0]) == (3, digits14(PRICE_AT_1300))
    assert seen["equation"].startswith("Price = -53289.47")


@pytest.fixture(scope="module")
def models(first_install, tmp_path_factory):
    folder, shop = tmp_path_factory.mktemp("models"), Shop(weeks=30)
    rows = [[*d, *y, *x] for d, y, x in zip(shop.dates, shop.outcome, shop.spend, strict=True)]
    (folder / "nist.json").write_text(
        json.dumps({name: nist.arguments(name) for name in nist.SETS})
    )
    (folder / "shop.json").write_text(json.dumps(rows))
    return session(*(wine.windows_path(folder / name) for name in ("nist.json", "shop.json")))


def test_ad_spend_gives_the_same_answer_through_the_add_in(models):
    expected = [row["ROAS"] for row in Shop(weeks=30).roi().values()]
    assert [row[3] for row in models["roi"][1:]] == pytest.approx(expected, rel=1e-6)


def test_13_digits_of_nist_through_the_add_in(models):
    tables = models["nist"]
    digits = {name: nist.fewest_digits(name, tables[name]) for name in nist.SETS}
    print(digits)
    assert min(map(min, digits.values())) >= 13


def test_refusals_and_error_cells_cross_com(seen):
    assert (seen["refusal"], seen["error cell"]) == ("Error 2042", "Error 2007")


def test_every_kind_of_error_crosses_com_both_ways(seen):
    """#N/A is a gap, and a function may not return the errors that came with dynamic arrays."""
    returned = {int(sent): got for sent, got in seen["errors in and out"].items()}
    assert returned == {
        number: 2.5 if code == "#N/A" else f"Error {number if number < 2043 else 2015}"
        for code, number in ERROR_NUMBERS.items()
    }
    slopes = [row[3] for row in seen["errors in a table"][2:]]
    assert slopes == [f"Error {number}" for number in (2000, 2023, 2029, 2036)]


def test_a_range_of_100_000_rows_goes_and_comes_back(models):
    assert models["large"] == [100_000, pytest.approx(5), pytest.approx(300_002)]


def test_10_000_calls_leave_memory_flat(models):
    many = models["many"]
    print(many)
    assert many["slopes"] == [pytest.approx(3, abs=0.01)]
    assert 0 < many["megabytes"][-1] < many["megabytes"][0] + 3


def test_nothing_beside_a_workbook_chooses_what_runs(seen, shared_folder):
    own = rf"{FOLDER}\{installed_environment()}"
    assert seen["folders"] == [wine.windows_path(shared_folder), own]
    assert (seen["slope"], (shared_folder / "ran").exists()) == (digits14(SLOPE), False)


def test_a_users_name_reaches_the_server_whole(seen):
    assert seen["own variable"] == FOLDER


def test_doctor_passes_a_sound_install_but_not_excel_itself(seen):
    for output in (install("-Doctor"), seen["doctor"][0]):
        assert ("DLLs" in output, "Problem" in output) == (True, False), output
        assert "Excel itself was not tested" in output


def doctor():
    return wine.run(installed_python(), "-I", "-m", "sheetfit", "doctor")


@pytest.mark.parametrize(
    ("key", "name", "value", "advice"),
    [
        (SECURITY, "RequireAddinSig", "1", "requires signed add-ins"),
        (SECURITY, "VBAWarnings", "4", "no macros outside trusted locations"),
        (rf"{SECURITY}\Trusted Locations", "AllLocationsDisabled", "1", "turned off"),
        (ATTACK_RULES, "D4F940AB-401B-4EFC-AADC-AD5F3C50688A", "1", "starting other programs"),
        (ATTACK_RULES, "92e97fa1-2edf-4476-bdd6-9dd0b4dddc7b", "6", "calling Windows"),
    ],
)
def test_doctor_names_a_policy_and_leaves_it_alone(first_install, key, name, value, advice):
    with registry_value(key, name, value):
        assert advice in doctor()
        assert f"0x{value}" in wine.run("reg", "query", key, "/v", name)


def test_doctor_names_a_missing_dll_and_a_moved_environment(first_install):
    environment = installed_python().parents[1]
    with moved_away(next(environment.glob("xlwings32-*.dll"))):
        assert re.search(r"Problem .*xlwings32-.* is missing; see if antivirus", doctor())
    with moved_away(environment):
        assert "can't be moved, so run install.ps1 again" in install("-Doctor")


def test_one_isolated_process_starts_and_is_replaced_when_killed(seen):
    assert (seen["starts"], seen["isolated"], len(seen["commands"])) == (1, "1", 2)
    assert seen["after kill"] == digits14(SLOPE)


def test_the_first_result_waits_for_no_heavy_library(seen):
    assert "'numpy'" in seen["modules"]
    assert not re.search("'(scipy|pandas|xlsxwriter)'", seen["modules"])


def test_the_ribbon_works_through_com(seen):
    assert (seen["messages"], seen["files left"], len(seen["sheets"])) == ([], [], 3)
    assert seen["report slope"] == digits14(SLOPE)


def test_a_failed_upgrade_names_its_cause_and_leaves_the_install_working(first_install, tmp_path):
    source = copy_of_source(tmp_path / "C# tools [1]")
    (source / "src/sheetfit/hosts/excel/server.py").write_text("raise SystemExit(1)")
    before = installed_environment()

    output = install(script=source / "install.ps1")
    assert "Python process exited" in output
    assert "earlier install is unchanged" in output
    assert own_folders() == [installed_environment()] == [before]
    assert session()["slope"] == digits14(SLOPE)


def test_a_damaged_download_of_uv_is_refused(first_install, uv_releases):
    url, checksum = uv_releases
    checksum.write_text("0" * 64)
    assert "checksum does not match" in install("-UvReleases", url, WINEPATH="")
    assert own_folders() == [installed_environment()]


def test_an_upgrade_fetches_uv_replaces_the_environment_and_warns_of_policy(
    first_install, uv_releases
):
    before = installed_environment()
    with registry_value(SECURITY, "RequireAddinSig", "1"):
        output = install("-UvReleases", uv_releases[0], WINEPATH="")
    assert all(text in output for text in ("Downloading uv", "signed add-ins", "is installed"))
    assert own_folders() == [installed_environment()] != [before]


def test_an_upgrade_while_excel_is_open_finishes_once_it_closes(first_install, addin, tmp_path):
    source, before = copy_of_source(tmp_path / "new"), installed_environment()
    ribbon = source / "src/sheetfit/hosts/excel/ribbon.xml"
    ribbon.write_text(ribbon.read_text().replace("Explain error", "Explain this error"))
    (path,) = startup_files()
    # Excel holds the add-in open, and its Python runs from the environment.
    hold = "import sys; file = open(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = ["wine", installed_python(), "-c", hold, wine.windows_path(path)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=wine.environment(), **pipes) as excel:
        excel.stdout.readline()
        assert "finishes by itself" in install(script=source / "install.ps1")
        assert (installed_environment(), path.read_bytes()) == (before, addin.read_bytes())
        assert "An upgrade is waiting" in doctor()
    for _ in range(60):
        if installed_environment() != before:
            break
        time.sleep(1)
    assert (startup_files(), b"Explain this error" in path.read_bytes()) == ([path], True)
    assert session()["slope"] == digits14(SLOPE)


def test_an_install_with_no_internet_into_a_redirected_profile(first_install, tmp_path):
    source, roaming = copy_of_source(tmp_path / "it"), tmp_path / f"home drive {USER}"
    local_wheels = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wine.windows_path(wine.WHEELS)}
    assert "no internet" in install(
        "-PrepareOffline", script=source / "install.ps1", **local_wheels
    )
    redirected = source / "redirected.ps1"
    redirected.write_text(
        f"$env:APPDATA = '{wine.windows_path(roaming)}'\n"
        "Remove-Item Env:UV_*\n"
        '& "$PSScriptRoot\\install.ps1"\n& "$PSScriptRoot\\install.ps1" -Doctor\n',
        "utf-8",
    )
    output = install(script=redirected, WINEPATH="")
    assert ("is installed" in output, "LR_SLOPE gave 2.5" in output) == (True, True), output
    assert (roaming / "Microsoft/Excel/XLSTART/SheetFit.xlam").exists()
    assert own_folders() == [installed_environment(), "sheetfit-python"]


def test_uninstall_removes_all_that_was_made_and_nothing_else(first_install):
    (wine.unix_path(FOLDER) / "mine").mkdir()
    assert "SheetFit is removed" in install("-Uninstall")
    assert (own_folders(), startup_files(), installed_environment()) == (["mine"], [], None)
