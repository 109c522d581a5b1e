"""The installed command in a pseudo-terminal, with an emulated screen to read."""

import os
import time

import pexpect
import pyte

from tests.support import COMMAND


class Terminal:
    def __init__(self, *arguments, columns=100, **variables):
        self._screen = pyte.Screen(columns, 200)
        self._stream = pyte.Stream(self._screen)
        self.raw = ""
        variables = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"} | variables
        variables = {name: value for name, value in variables.items() if name not in ("COLUMNS", "LINES")}
        self.process = pexpect.spawn(
            COMMAND, list(map(str, arguments)), env=variables, dimensions=(200, columns), encoding="utf-8"
        )

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def _read(self):
        try:
            data = self.process.read_nonblocking(65536, 0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        return True

    def wait_until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert self._read() and time.monotonic() < deadline, self.text

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def enter(self, line):
        """Type a line at the REPL's prompt, and wait until the prompt has taken it."""
        self.wait_until(lambda: self.text.endswith("\n>"))
        prompts_left = self.raw.count("\x1b[?2004l")
        self.process.send(f"{line}\r")
        self.wait_until(lambda: self.raw.count("\x1b[?2004l") > prompts_left)

    def finish(self):
        while self._read():
            pass
        return self.process.wait()
