"""The command line. Only click is imported until a command runs, so that `--help` is instant."""

import gc
import io
import os
import sys
from typing import NoReturn

import click

from research_agent.cli.commands import cli

INTERRUPTED = 130


def main() -> NoReturn:
    # Imports make many objects and no garbage; at the default threshold, collecting takes a fifth of start-up.
    gc.set_threshold(50_000, 2, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or file must lose nothing, whatever the locale. A terminal shows what it can.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        code = _run()
        sys.stdout.flush()
    except OSError:
        code = 1
    sys.stderr.flush()
    # A normal exit would wait for threads that libraries started, such as a stalled search.
    os._exit(code)


def _run() -> int:
    try:
        return cli.main(prog_name="research-agent", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
