"""The add-in's one setting, and the policies that would stop it in Excel. Windows only."""

import winreg
from contextlib import suppress

from sheetfit.hosts.excel.launch import SETTING_NAME, SETTING_SECTION, SETTINGS_KEY

_SECTION_KEY = rf"{SETTINGS_KEY}\{SETTING_SECTION}"
_ATTACK_RULES = r"Microsoft\Windows Defender\Windows Defender Exploit Guard\ASR\Rules"
_EXCEL_SECURITY = r"Microsoft\Office\16.0\Excel\Security"
_BLOCKERS = (
    (
        winreg.HKEY_LOCAL_MACHINE,
        _ATTACK_RULES,
        "d4f940ab-401b-4efc-aadc-ad5f3c50688a",
        "Microsoft Defender stops Office from starting other programs",
    ),
    (
        winreg.HKEY_LOCAL_MACHINE,
        _ATTACK_RULES,
        "92e97fa1-2edf-4476-bdd6-9dd0b4dddc7b",
        "Microsoft Defender stops Office macros from calling Windows",
    ),
    (winreg.HKEY_CURRENT_USER, _EXCEL_SECURITY, "RequireAddinSig", "Excel requires signed add-ins"),
    (
        winreg.HKEY_CURRENT_USER,
        rf"{_EXCEL_SECURITY}\Trusted Locations",
        "AllLocationsDisabled",
        "Excel's trusted locations are turned off",
    ),
)


def set_environment(folder: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _SECTION_KEY) as key:
        winreg.SetValueEx(key, SETTING_NAME, 0, winreg.REG_SZ, folder)


def forget_environment() -> None:
    for key in (_SECTION_KEY, SETTINGS_KEY):
        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def blocking_policies() -> list[str]:
    """A call from outside Excel passes whatever these say, so they are read directly."""
    return [
        f"{effect} ({name}), which can block SheetFit; ask your IT department to allow it."
        for hive, key, name, effect in _BLOCKERS
        if _is_on(hive, key, name)
    ]


def _is_on(hive: int, key: str, name: str) -> bool:
    """A policy overrides the local setting."""
    for root in (r"Software\Policies", "Software"):
        with suppress(OSError), winreg.OpenKey(hive, rf"{root}\{key}") as opened:
            return str(winreg.QueryValueEx(opened, name)[0]) == "1"
    return False
