"""The commands."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

import click
from click.shell_completion import CompletionItem

from research_agent.cli.options import OUTPUT, PATH, RESEARCH, GroupedCommand, options


def _run(target: str, *, as_json: bool = False, rtl: str | None = None, **values: Any) -> int:
    """A command's code is imported only when it runs."""
    from research_agent.cli.starting import start

    command = partial(resolve_name(f"research_agent.cli.{target}"), **values)
    return start(command, as_json=as_json, rtl=rtl, lang=values.get("lang"), question=values.get("question"))


class _AskByDefault(click.Group):
    command_class = GroupedCommand

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_ours = args[0] in (*self.commands, "-h", "--help", "--version") if args else ctx.resilient_parsing
        return super().parse_args(ctx, args if is_ours else ["ask", *args])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        asking = ask.shell_complete(click.Context(ask), incomplete) if incomplete.startswith("-") else []
        return asking or super().shell_complete(ctx, incomplete)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        ask.format_options(click.Context(ask, parent=ctx), formatter)
        self.format_commands(ctx, formatter)


@click.group(
    cls=_AskByDefault,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    subcommand_metavar="[QUESTION | COMMAND]",
    epilog="COMMAND --help describes a command, and --version prints the version. Exit codes: 0 a report; 1 a partial "
    "one, none, or a failure; 2 wrong usage or settings; 3 an unsupported sentence, under --strict or check.",
)
@click.version_option(package_name="research-agent")
def cli() -> None:
    """Search the web, read the pages, and write a report whose citations are checked in code.

    With a QUESTION, prints one report. Without, starts a conversation on a terminal, and otherwise answers
    each line of standard input.
    """


@cli.command()
@click.argument("question", nargs=-1)
@options(RESEARCH, "strict resume session", OUTPUT, "verbose")
def ask(question: tuple[str, ...], **values: Any) -> int:
    """Answer a question, or several (the default)."""
    # Under an ASCII locale, other letters arrive as escaped bytes.
    typed = " ".join(question).encode(errors="surrogateescape").decode(errors="replace") if question else None
    return _run("asking:run", question=typed, **values)


@cli.command()
@click.argument("report", required=False, type=PATH)
@options("pairs check provider model lang no_cache", OUTPUT)
def check(**values: Any) -> int:
    """Audit a Markdown or HTML report against the sources that it cites."""
    return _run("checking:run", **values)


@cli.command()
@click.argument("file", type=PATH)
@options(RESEARCH, "strict fresh", OUTPUT, "verbose")
def batch(**values: Any) -> int:
    """Answer a text, CSV or JSON Lines file of questions.

    With -o FOLDER, each report gets a Markdown file. A rerun does only what is missing.
    """
    return _run("batches:batch", **values)


@cli.command("eval")
@click.argument("file", type=PATH)
@options(RESEARCH, "fresh json")
def evaluate(**values: Any) -> int:
    """Grade the reports on questions with expected answers.

    Here a comma list of providers compares them.
    """
    return _run("batches:evaluate", **values)


@cli.group(invoke_without_command=True)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="List only the latest N.")
@options("json")
@click.pass_context
def sessions(context: click.Context, /, **values: Any) -> int:
    """List, search, show or delete saved conversations."""
    return 0 if context.invoked_subcommand else _run("history:list_sessions", words=(), **values)


@sessions.command()
@click.argument("words", nargs=-1, required=True)
@options("json")
def search(**values: Any) -> int:
    """List the conversations with these words in a question or its answer."""
    return _run("history:list_sessions", limit=None, **values)


@sessions.command()
@click.argument("name", metavar="[ID]", required=False)
@options("json rtl")
def show(**values: Any) -> int:
    """Print a conversation's reports."""
    return _run("history:export", number=None, output=None, force=False, **values)


@sessions.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True)
def delete(**values: Any) -> int:
    """Delete conversations, with their sources."""
    return _run("history:delete", **values)


@cli.command()
@click.argument("name", metavar="[ID]", required=False)
@options("report", OUTPUT)
def export(**values: Any) -> int:
    """Save a conversation's reports in any format. Default: the latest."""
    return _run("history:export", **values)


@cli.command()
def setup() -> int:
    """Take, try and save your free keys."""
    return _run("setup:run")


@cli.command()
@click.option("--live", is_flag=True, help="Send each ready service one small request.")
@options("rtl")
def doctor(**values: Any) -> int:
    """Say what is ready and where files live, and test right-to-left text."""
    return _run("doctor:run", **values)


@cli.command()
@options(RESEARCH)
def mcp(**values: Any) -> int:
    """Offer research and check to an MCP client, over standard input and output."""
    return _run("serving:run", **values)
