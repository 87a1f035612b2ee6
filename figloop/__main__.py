"""The `figloop` command's entry. It imports next to nothing, so that Ctrl-C is quiet from the start."""

import signal
import sys

INTERRUPTED = 130


def main() -> None:
    interrupts: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        # Finalizers and compiled modules print an interrupt themselves, through these hooks.
        sys.unraisablehook = lambda _: None
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    try:
        from figloop.apps.cli.main import main as run_command

        run_command(was_interrupted=lambda: bool(interrupts))
    except (KeyboardInterrupt, Exception):
        if not interrupts:
            raise
        sys.exit(INTERRUPTED)  # An import that is interrupted may raise anything.


if __name__ == "__main__":
    main()
