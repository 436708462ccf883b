"""How the add-in finds and starts Python. The VBA and the installer's test call both use this."""

from importlib.metadata import version

ADDIN_NAME = "SheetFit.xlam"
UDF_MODULE, UDF_NAME = "sheetfit.hosts.excel.udf", "call"

# -I keeps the workbook's folder and PYTHON* variables from having a say. The DLL fills in CLSID.
COMMAND_TEMPLATE = (
    r'"<environment>\Scripts\pythonw.exe" -I -m sheetfit.hosts.excel.server $(CLSID) <start>'
)

# Where VBA's GetSetting finds the environment's folder.
SETTING_APP, SETTING_SECTION, SETTING_NAME = "SheetFit", "Install", "Environment"
SETTINGS_KEY = rf"Software\VB and VBA Program Settings\{SETTING_APP}"


def dll_name(bits: int) -> str:
    return f"xlwings{bits}-{version('xlwings')}.dll"


def command_line(environment: str, start: int) -> str:
    return COMMAND_TEMPLATE.replace("<start>", str(start)).replace("<environment>", environment)
