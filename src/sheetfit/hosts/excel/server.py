"""The process that xlwings' DLL starts: a COM server that lives as long as Excel."""

import os
import sys

from sheetfit.hosts.threads import use_one_thread


def _mend_environment() -> None:
    """The DLL passes variables on in a code page, which garbles TEMP for many users' names."""
    garbled = [name for name, value in os.environ.items() if "?" in value or not value.isascii()]
    if garbled:
        import win32api
        import win32profile
        import win32security

        access = win32security.TOKEN_QUERY | win32security.TOKEN_DUPLICATE
        token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), access)
        for name, value in win32profile.CreateEnvironmentBlock(token, False).items():
            if name.upper() in garbled:
                os.environ[name] = value


def main() -> None:
    _mend_environment()
    use_one_thread()
    # xlwings imports these if it finds them, which would double the wait for the first result.
    sys.modules.update(dict.fromkeys(("pandas", "polars", "matplotlib", "plotly", "PIL")))  # type: ignore[arg-type]
    from xlwings.com_server import serve

    serve(sys.argv[1])


if __name__ == "__main__":
    main()
