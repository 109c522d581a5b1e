"""How right-to-left text is sent to each kind of terminal."""

from collections.abc import Mapping
from typing import Literal, get_args

from research_agent.errors import SettingsError

Mode = Literal["pinned", "visual", "words", "logical"]
MODES: tuple[Mode, ...] = get_args(Mode)

# BDSM and SCP: "the program orders the text, from left to right", and back to the terminal's default.
TAKE_OVER = "\x1b[8l\x1b[1 k"
HAND_BACK = "\x1b[8h\x1b[0 k"

_BY_PROGRAM: dict[str, Mode] = {
    "Apple_Terminal": "logical",
    "ghostty": "visual",
    "iTerm.app": "visual",
    "mintty": "visual",
    "WezTerm": "visual",
}
_BY_VARIABLE: dict[str, Mode] = {
    "KONSOLE_VERSION": "words",
    "KITTY_WINDOW_ID": "words",
    "MLTERM": "logical",
    "WT_SESSION": "visual",
}


def choose_mode(setting: str | None, variables: Mapping[str, str]) -> Mode:
    name = (setting or "auto").lower()
    if name == "auto":
        by_variable = (mode for variable, mode in _BY_VARIABLE.items() if variable in variables)
        return _BY_PROGRAM.get(variables.get("TERM_PROGRAM", "")) or next(by_variable, "pinned")
    for mode in MODES:
        if mode == name:
            return mode
    raise SettingsError(f"There is no RTL mode named {name}. Choose from: {', '.join(['auto', *MODES])}.")
