"""The sheetfit command."""


def run() -> int:
    try:
        from sheetfit.hosts.cli.main import main
    except KeyboardInterrupt:
        # The status that `main` gives for Ctrl+C, once it has loaded.
        return 130
    return main()


if __name__ == "__main__":
    raise SystemExit(run())
