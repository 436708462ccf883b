"""The add-in's VBA modules: fixed ones from the vba folder, and generated ones from the catalog."""

import re
from importlib.resources import files
from itertools import takewhile

from sheetfit.cells.table.finder import SAMPLE_ROWS
from sheetfit.formulas import CATALOG
from sheetfit.formulas.catalog import MAX_HELP_LENGTH, Function
from sheetfit.hosts.diagnosis import SetupError
from sheetfit.hosts.excel import launch


def vba_modules() -> dict[str, str]:
    """Module names and their source."""
    sources = sorted((files(__package__) / "vba").iterdir(), key=lambda file: file.name)
    modules = {file.name.partition(".")[0]: _filled(file.read_text("utf-8")) for file in sources}
    functions = CATALOG.values()
    modules["SheetFitFunctions"] = "Option Explicit\n" + "".join(map(_wrapper, functions))
    modules["SheetFitCatalog"] = (
        "Option Explicit\nOption Private Module\n\nPublic Sub RegisterFunctionHelp()\n"
        f"{''.join(map(_registration, functions))}End Sub\n"
        "\nPublic Function MentionsFunction(ByVal formula As String) As Boolean\n"
        f"{''.join(map(_mention, functions))}End Function\n"
    )
    for name, source in modules.items():
        # VBA stores its source in the system's code page, which differs between users.
        if not source.isascii():
            raise SetupError(f"The VBA module {name} must be ASCII; write other letters with ChrW.")
    return {name: source.replace("\n", "\r\n") for name, source in modules.items()}


def _filled(source: str) -> str:
    dlls = {"DLL_32": launch.dll_name(32), "DLL_64": launch.dll_name(64)}
    values = {**vars(launch), **dlls, "SAMPLE_SIZE": str(SAMPLE_ROWS)}
    return re.sub(r"\{\{(\w+)\}\}", lambda name: values[name[1]].replace('"', '""'), source)


def _wrapper(function: Function) -> str:
    name = function.name
    # After one optional argument, VBA allows no required one.
    needed = len(list(takewhile(function.needs, function.arguments)))
    parameters = ", ".join(
        f"{'' if place < needed else 'Optional '}{argument} As Variant"
        for place, argument in enumerate(function.basic_arguments)
    )
    packed = ", ".join(f"Packed({argument})" for argument in function.basic_arguments)
    return (
        f"\nPublic Function {name}({parameters}) As Variant\n"
        f"Attribute {name}.VB_Description = {_help(function.description)}\n"
        f'    {name} = CellResult("{name}", Array({packed}))\n'
        "End Function\n"
    )


def _registration(function: Function) -> str:
    helps = ", _\n            ".join(_help(function.argument_help(a)) for a in function.arguments)
    return (
        f'    Application.MacroOptions Macro:="{function.name}", Category:="SheetFit", _\n'
        f"        Description:={_help(function.description)}, _\n"
        f"        ArgumentDescriptions:=Array( _\n            {helps})\n"
    )


def _mention(function: Function) -> str:
    found = f'InStr(1, formula, "{function.name}(", vbTextCompare) > 0'
    return f"    If {found} Then MentionsFunction = True\n"


def _help(text: str) -> str:
    if len(text) > MAX_HELP_LENGTH:
        raise SetupError(f"Excel allows {MAX_HELP_LENGTH} characters of help; shorten: {text}")
    return '"' + text.replace('"', '""') + '"'
