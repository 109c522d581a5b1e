"""The interactive prompt."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output import create_output
from rich.segment import Segment

from citations.text import inert
from providers.messages import without_keys
from research_agent.cli.choosing import provider_menu
from research_agent.cli.session import EXIT_WORDS, Session
from research_agent.connections import choose_models, providers_with_keys
from research_agent.errors import ResearchError
from research_agent.render.markdown import why_markdown
from research_agent.report import Report
from research_agent.saving import Destination, timestamped
from research_agent.terminal.layout import BOLD, CODE, Layout
from research_agent.terminal.rtl.paragraph import Line
from research_agent.terminal.views import source_lines
from research_agent.translation import translate

_COMMAND = re.compile(r"(/[A-Za-z]*)(?:\s+(.*))?", re.DOTALL)


class _History(FileHistory):
    def __init__(self, file: Path, keys: Sequence[str]) -> None:
        super().__init__(file)
        self._keys = keys

    def store_string(self, string: str) -> None:
        # A full disk must not cost the question.
        with suppress(OSError):
            super().store_string(without_keys(inert(string), self._keys))


class Repl:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._screen = session.screen
        self._commands: dict[str, tuple[Callable[[str], None], str]] = {
            "/help": (self._help, "Show this list."),
            "/provider": (
                self._provider,
                "Change the provider, as in /provider groq. A model's name may follow.",
            ),
            "/sources": (self._sources, "Show the last report's sources."),
            "/why": (self._why, "Show the sentences that cite a source beside their passages, as in /why 2."),
            "/save": (
                self._save,
                "Save the last report, as in /save report.html. Default: a timestamped Markdown file.",
            ),
            "/new": (self._new, "Start a new conversation."),
        }

    def run(self) -> int:
        prompt = self._prompt()
        self._announce_model()
        self._screen.say("Type a question, /help, or exit.")
        self._attempt(self._session.finish)
        while True:
            try:
                line = prompt.prompt(pre_run=self._session.warm_up).strip()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return 0
            self._echo(line)
            if line.lower() in EXIT_WORDS:
                return 0
            self._attempt(partial(self._handle, line))

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except (KeyboardInterrupt, click.Abort):
            self._screen.say("Cancelled. The conversation is kept.")
        except ResearchError as error:
            self._screen.error(str(error))

    def _last_cited(self) -> Report:
        for report in reversed(self._session.conversation.reports):
            if report.sources:
                return report
        raise ResearchError("No sources have been cited yet.")

    def _handle(self, line: str) -> None:
        if command := _COMMAND.fullmatch(line):
            if command[1].lower() not in self._commands:
                raise ResearchError(f"There is no command {command[1]}. Type /help for the list.")
            self._commands[command[1].lower()][0](command[2] or "")
        elif line:
            self._session.ask(line)

    def _prompt(self) -> PromptSession[str]:
        keys = KeyBindings()
        keys.add("escape", "enter")(lambda event: event.current_buffer.newline())
        return PromptSession(
            [("bold ansicyan", "\n> ")],
            history=self._history(),
            key_bindings=keys,
            completer=WordCompleter(list(self._commands), sentence=True),
            complete_while_typing=False,
            erase_when_done=True,
            reserve_space_for_menu=0,
            output=create_output(sys.stderr),
        )

    def _history(self) -> History:
        file = self._session.environment.folders.data / "history"
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)
        except OSError as error:
            self._screen.say(f"History will not be kept: {error}", "yellow")
            return InMemoryHistory()
        return _History(file, self._session.conversation.settings.keys)

    def _announce_model(self) -> None:
        chain = self._session.conversation.model
        model = chain.current() if chain else None
        self._screen.say(f"Using {model.name} on {model.provider.title}." if model else "Using no model.")

    def _help(self, _: str) -> None:
        for name, (_action, description) in self._commands.items():
            self._screen.say(f"{name}: {translate(description, self._screen.language)}", "none")
        self._screen.say("Alt-Enter adds a line. Ctrl-C cancels a question. Ctrl-D or exit leaves.", "none")

    def _provider(self, argument: str) -> None:
        environment = self._session.environment
        name, _, model = (argument or provider_menu(providers_with_keys(environment), self._screen)).partition(" ")
        self._session.conversation.use(choose_models(environment, name, model.strip() or None))
        self._announce_model()

    def _sources(self, _: str) -> None:
        report = self._last_cited()
        self._screen.draw(partial(source_lines, report.sources, report.language))

    def _why(self, argument: str) -> None:
        report, number = self._last_cited(), argument.strip("[] ")
        if not number.isdecimal() or not 1 <= int(number) <= len(report.sources):
            raise ResearchError(f"Give a source's number, from 1 to {len(report.sources)}, as in /why 1.")
        self._screen.draw(partial(source_lines, [report.sources[int(number) - 1]], report.language))
        self._screen.draw(lambda layout: layout.markdown(why_markdown(report, int(number))))

    def _save(self, argument: str) -> None:
        if not (reports := self._session.conversation.reports):
            raise ResearchError("There is no report to save yet.")
        file = Path(argument.strip("\"' ")).expanduser()
        file = timestamped(file) if file.is_dir() else file
        if not file.exists() or self._screen.confirm(f"Replace {file}?"):
            self._session.save(Destination(file, replace=file.exists()), reports[-1:])

    def _echo(self, line: str) -> None:
        """The prompt shows text in the order typed, so it is erased and drawn again in reading order."""

        def drawing(layout: Layout) -> list[Line]:
            layout = layout.facing(line)
            typed = layout.narrower(2).paragraph(Segment(inert(line).expandtabs(), BOLD))
            return [[], *layout.hanging(Segment(">", BOLD + CODE), typed)]

        self._screen.draw(drawing)

    def _new(self, _: str) -> None:
        self._session.conversation.restart()
        self._screen.say("Started a new conversation.")
