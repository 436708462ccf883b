"""The process that xlwings' DLL starts: a COM server that lives as long as Excel."""

import sys


def main() -> None:
    # xlwings imports these if it finds them, which would double the wait for the first result.
    sys.modules.update(dict.fromkeys(("pandas", "polars", "matplotlib", "plotly", "PIL")))  # type: ignore[arg-type]
    from xlwings.com_server import serve

    serve(sys.argv[1])


if __name__ == "__main__":
    main()
