"""install.ps1, xlwings' real DLL and its COM server, under Wine. The tests share one install."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

from sheetfit.cells.errors import ERROR_NUMBERS
from sheetfit.hosts.excel.self_test.steps import STEPS
from tests.support import mirror, nist, wine
from tests.support.data import HOUSES, INTERCEPT, PRICE_AT_1300, ROOT, SLOPE, digits14
from tests.support.installer import SMART_APP_CONTROL, install, registry_value
from tests.support.shop import Shop

pytestmark = pytest.mark.windows

SETTINGS = r"HKCU\Software\VB and VBA Program Settings\SheetFit"
SECURITY = r"HKCU\Software\Policies\Microsoft\Office\16.0\Excel\Security"
ATTACK_RULES = (
    r"HKLM\Software\Policies\Microsoft\Windows Defender\Windows Defender Exploit Guard\ASR\Rules"
)
EXCEL_PATH = r"HKCU\Software\Microsoft\Windows\CurrentVersion\App Paths\excel.exe"
# Excel keeps an owner file beside a workbook that it has open.
OPENS_THE_WORKBOOK = 'echo. > "%~dp2~$%~nx2"'
DRIVE = wine.PREFIX / "drive_c"
# Spaces, an accent, letters outside the code page, and signs that shells take for their own.
USER = "Zoë 王 Жук & Co [1]"
PROFILE, FOLDER = DRIVE / USER, rf"C:\{USER}\SheetFit"
PYTHONS = f"sheetfit-python-{mirror.pinned_python()}"


def installed_environment():
    listing = wine.run("reg", "query", rf"{SETTINGS}\Install", "/v", "Environment")
    return next(iter(re.findall(r"sheetfit-env-\d+", listing)), None)


def installed_python():
    return wine.unix_path(FOLDER) / installed_environment() / "Scripts" / "python.exe"


def copy_of_source(folder):
    folder.mkdir()
    for name in ("install.ps1", "pyproject.toml", "requirements.lock", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("node_modules"))
    return folder


@contextmanager
def moved_away(path):
    elsewhere = path.rename(path.with_name("moved"))
    yield
    elsewhere.rename(path)


@contextmanager
def excel_that(folder, *lines):
    """Registers a batch file as excel.exe."""
    (program := folder / "excel.cmd").write_text("\r\n".join([*lines, ""]))
    wine.run("reg", "add", EXCEL_PATH, "/ve", "/d", wine.windows_path(program), "/f")
    try:
        yield
    finally:
        wine.run("reg", "delete", EXCEL_PATH, "/f")


def startup_files():
    return sorted(DRIVE.glob("users/*/AppData/Roaming/Microsoft/Excel/XLSTART/*"))


def temporary_folders():
    return list(DRIVE.glob("users/*/**/Temp/sheetfit-*"))


def own_folders():
    return sorted(path.name for path in wine.unix_path(FOLDER).iterdir())


def session(*arguments, **settings):
    script = wine.windows_path(ROOT / "tests/support/windows_session.py")
    output = wine.run(
        installed_python(), "-I", "-B", script, json.dumps(HOUSES), *arguments, **settings
    )
    assert '{"slope"' in output, output
    return json.loads(output[output.index('{"slope"') :].splitlines()[0])


def files_of_the_user():
    return {path for path in (DRIVE / "users").rglob("*") if path.is_file()}


def block_the_junction(request):
    """Wine only pretends to make one. uv fails on a full folder in its place, as on a refusal."""
    if request.path == "/python.tar.gz":
        for pythons in wine.unix_path(FOLDER).glob("sheetfit-python*"):
            (pythons / "cpython-3.14-windows-x86_64-none/full").mkdir(parents=True, exist_ok=True)


@pytest.fixture(scope="module")
def network():
    if not wine.is_ready():
        pytest.skip("Wine is not set up; .ci/run sets it up")
    with mirror.serving(block_the_junction) as server:
        yield server


@pytest.fixture(scope="module")
def files_before(network):
    wine.stop()
    wine.start()
    install("-Uninstall")
    # A run that was cut short may have left these.
    wine.run("reg", "delete", EXCEL_PATH, "/f")
    for folder in (PROFILE, *temporary_folders()):
        shutil.rmtree(folder, ignore_errors=True)
    yield files_of_the_user()
    wine.stop()


@pytest.fixture(scope="module")
def first_install(network, files_before):
    """On a computer with neither uv nor Python."""
    arguments = ("-Folder", FOLDER, "-UvReleases", f"{network.url}/uv")
    return install(*arguments, **network.settings(), WINEPATH="")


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


def test_install_makes_a_real_call_and_builds_the_same_add_in_as_linux(first_install, addin):
    assert "got 2.5" in first_install
    assert "SheetFit is installed" in first_install
    assert [path.read_bytes() for path in startup_files()] == [addin.read_bytes()]


def test_the_pinned_python_is_downloaded_with_no_junction_and_its_own_launchers(first_install):
    assert own_folders() == [installed_environment(), PYTHONS], first_install
    settings = (installed_python().parents[1] / "pyvenv.cfg").read_text("utf-8")
    assert rf"{FOLDER}\{PYTHONS}\cpython-{mirror.pinned_python()}-windows" in settings
    for name in ("python.exe", "pythonw.exe"):
        own = wine.PYTHON.parent / "Lib/venv/scripts/nt" / name
        assert installed_python().with_name(name).read_bytes() == own.read_bytes()


def test_uv_leaves_nothing_outside_the_folder(first_install, files_before):
    added = {path for path in files_of_the_user() - files_before if "PowerShell" not in path.parts}
    assert added == set(startup_files())
    assert "Astral" not in wine.run("reg", "query", r"HKCU\Software\Python")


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
    by_script, by_ribbon = install("-Doctor"), seen["doctor"][0]
    for output in (by_script, by_ribbon):
        assert ("DLLs" in output, "Problem" in output) == (True, False), output
    assert "Excel itself was not tested" in by_script
    assert "Run the self-test too?" in by_ribbon


def test_with_no_excel_the_install_says_that_it_is_untested(first_install):
    assert "untested in Excel: Excel was not found" in first_install
    assert "SheetFit:" not in first_install


def test_the_self_test_passes_through_the_real_dll_and_saves_its_lines(first_install, tmp_path):
    model = wine.windows_path(ROOT / "tests/support/windows_excel.py")
    with excel_that(tmp_path, f'"%OWN_PYTHON%" -I -B "{model}" %*'):
        output = install("-SelfTest", OWN_PYTHON=wine.windows_path(installed_python()))
    saved = (installed_python().parents[1] / "self-test.txt").read_text("utf-8").splitlines()
    assert [line[:2] for line in saved[1:]] == ["OK"] * (len(STEPS) + 1), output
    assert all(line in output for line in saved[1:])
    assert "self-test" not in wine.run("reg", "query", SETTINGS.rpartition("\\")[0])
    assert temporary_folders() == []


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["exit"], "untested in Excel: Excel did not open"),
        ([OPENS_THE_WORKBOOK, "ping -n 8 127.0.0.1"], "Problem Excel opened the test's workbook"),
    ],
)
def test_the_self_test_gives_up_on_an_excel_that_does_not_answer(
    first_install, tmp_path, lines, said
):
    with excel_that(tmp_path, *lines):
        command = ("-I", "-m", "sheetfit", "self-test", "--seconds", "3")
        assert said in wine.run(installed_python(), *command)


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


def test_both_doctors_say_the_same_of_smart_app_control_even_with_no_python(first_install):
    with registry_value(*SMART_APP_CONTROL, "2"):
        assert "Smart App Control" not in doctor()
    with registry_value(*SMART_APP_CONTROL, "1"):
        (advice,) = re.findall(r"Problem +(Smart App Control is on.*\.)", doctor())
        with moved_away(installed_python()):
            assert advice in install("-Doctor")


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
    assert own_folders() == [installed_environment(), PYTHONS] == [before, PYTHONS]
    assert session()["slope"] == digits14(SLOPE)


def test_an_upgrade_keeps_its_python_clears_older_ones_and_names_what_blocks_it(
    first_install, network, tmp_path
):
    before, root = installed_environment(), wine.unix_path(FOLDER)
    # Where the first release kept Python, less the junction that Wine can't make; an older patch.
    for older in ("sheetfit-python/cpython-3.12.1", "sheetfit-python-3.12.2/cpython-3.12.2"):
        (root / older / "Lib").mkdir(parents=True)
    with registry_value(SECURITY, "RequireAddinSig", "1"), excel_that(tmp_path, OPENS_THE_WORKBOOK):
        output = install(**network.settings())
    for text in ("signed add-ins", "is installed, but has a problem in Excel", "did not answer"):
        assert text in output, output
    assert "is unchanged" not in output
    assert own_folders() == [installed_environment(), PYTHONS] != [before, PYTHONS]
    assert network.served.count("/python.tar.gz") == 1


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
        assert ("An upgrade is waiting" in doctor(), PYTHONS in own_folders()) == (True, True)
    for _ in range(60):
        if installed_environment() != before:
            break
        time.sleep(1)
    assert (startup_files(), b"Explain this error" in path.read_bytes()) == ([path], True)
    assert session()["slope"] == digits14(SLOPE)


def test_an_install_with_no_internet_into_a_redirected_profile(first_install, network, tmp_path):
    source, roaming = copy_of_source(tmp_path / "it"), tmp_path / f"home drive {USER}"
    output = install("-PrepareOffline", script=source / "install.ps1", **network.settings())
    assert "now installs with no internet" in output
    # uv's mark on a Python that it downloaded.
    assert (source / "offline/python/Lib/EXTERNALLY-MANAGED").exists()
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
    environment, python = own_folders()
    assert (environment, python != PYTHONS) == (installed_environment(), True)


def test_uninstall_removes_all_that_was_made_and_nothing_else(first_install):
    (wine.unix_path(FOLDER) / "mine").mkdir()
    assert "SheetFit is removed" in install("-Uninstall")
    assert (own_folders(), startup_files(), installed_environment()) == (["mine"], [], None)
