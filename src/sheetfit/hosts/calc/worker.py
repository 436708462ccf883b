"""The process that the bridge starts. It has no socket, and ends when Calc closes its input."""

import pickle
import sys
from contextlib import suppress

from sheetfit.hosts.threads import use_one_thread


def main() -> None:
    use_one_thread()
    from sheetfit.hosts.calls import calculate, explain

    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    with suppress(EOFError):
        while True:
            wants_reason, name, arguments = pickle.load(requests)
            reply = (explain if wants_reason else calculate)(name, arguments)
            # Calc's own Python may be older.
            pickle.dump(reply, replies, protocol=4)
            replies.flush()


if __name__ == "__main__":
    main()
