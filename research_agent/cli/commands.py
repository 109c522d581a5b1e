"""Commands and their options."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click


def _run(target: str, *, as_json: bool = False, rtl: str | None = None, **options: Any) -> int:
    """A command's code is imported only when it runs."""
    from research_agent.cli.starting import start

    command = partial(resolve_name(f"research_agent.cli.{target}"), **options)
    return start(command, as_json=as_json, rtl=rtl, lang=options.get("lang"), question=options.get("question"))


class _AskByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_ours = args and (args[0] in self.commands or args[0] in ("-h", "--help", "--version"))
        return super().parse_args(ctx, args if is_ours else ["ask", *args])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        ask.format_options(click.Context(ask, parent=ctx), formatter)
        self.format_commands(ctx, formatter)


@click.group(
    cls=_AskByDefault,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[QUESTION | COMMAND]",
)
@click.version_option(package_name="research-agent")
def cli() -> None:
    """Search the web, read the pages, and write a report whose citations are checked in code.

    With a QUESTION, prints one report. Without, starts a conversation on a terminal, and otherwise answers
    each line of standard input.
    """


_provider = click.option(
    "--provider",
    metavar="NAME",
    help="groq, gemini, openai, ollama, huggingface or none; a comma list is a fallback order.",
)
_model = click.option("--model", metavar="NAME", help="A model of that provider, in place of its default.")
_check = click.option(
    "--check",
    type=click.Choice(["auto", "wording", "model", "nli"], case_sensitive=False),
    help="Compare wording in code, and then make a review call (auto, model) or use a local model (nli).",
)
_lang = click.option("--lang", metavar="CODE", help="The language to use, such as ar. Default: the question's.")
_output = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="Also save the reports, as .md, .html, .pdf, .docx, .json, .jsonl, .bib or .csl.json.",
)
_no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
_force = click.option("--force", is_flag=True, help="Let -o replace a file.")
_rtl = click.option(
    "--rtl",
    type=click.Choice(["auto", "pinned", "visual", "words", "logical"], case_sensitive=False),
    help="How right-to-left text is sent to the terminal; doctor shows each mode.",
)
_json = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each result.")


@cli.command()
@click.argument("question", nargs=-1)
@_provider
@_model
@_lang
@click.option(
    "--depth",
    type=click.Choice(["quick", "standard", "deep"], case_sensitive=False),
    help="One call after one search; the usual; or a planned, sectioned report.",
)
@click.option("--max-steps", type=click.IntRange(min=1), metavar="N", help="Most rounds of research. Default: 8.")
@click.option(
    "--search", metavar="LIST", help="tavily, duckduckgo, wikipedia or searxng; a comma list is a fallback order."
)
@click.option("--site", multiple=True, metavar="SITE", help="Use only these sites.")
@click.option("--exclude-site", multiple=True, metavar="SITE", help="Never use these sites.")
@click.option("--since", metavar="WHEN", help="Use pages from this date or period on, such as 2026-03-01 or 2w.")
@click.option("--news", is_flag=True, help="Search news.")
@_no_cache
@click.option("--docs", type=click.Path(path_type=Path), help="Search this file or folder instead of the web.")
@_check
@click.option("--resume", is_flag=True, help="Continue the latest conversation.")
@click.option("--session", "session_id", metavar="ID", help="Continue that conversation.")
@click.option("--text-tools", is_flag=True, help="Use tools through plain text, for a model with no tool calling.")
@click.option("-v", "--verbose", is_flag=True, help="Trace each thought, call and result.")
@click.option("--strict", is_flag=True, help="Exit with 3 if any sentence is not supported.")
@_json
@_output
@_force
@_rtl
def ask(question: tuple[str, ...], **options: Any) -> int:
    """Answer a question, or several (the default)."""
    # Under an ASCII locale, other letters arrive as escaped bytes.
    typed = " ".join(question).encode(errors="surrogateescape").decode(errors="replace") if question else None
    return _run("asking:run", question=typed, **options)


@cli.command()
@click.argument("report", required=False, type=click.Path(path_type=Path))
@click.option("--pairs", type=click.Path(path_type=Path), help='Lines of {"id", "claim", "sources"}; - reads a pipe.')
@_check
@_provider
@_model
@_lang
@_no_cache
@_json
@_output
@_force
@_rtl
def check(**options: Any) -> int:
    """Audit a Markdown or HTML report against the sources that it cites."""
    return _run("checking:run", **options)


@cli.command()
@click.option("--live", is_flag=True, help="Send each ready service one small request.")
@_rtl
def doctor(**options: Any) -> int:
    """Say what is ready and where files live, and show a right-to-left test card."""
    return _run("doctor:run", **options)


@cli.command()
def setup() -> int:
    """Take, try and save your free keys."""
    return _run("setup:run")


@cli.group(invoke_without_command=True)
@click.option("--search", "words", multiple=True, metavar="WORDS", help="List only those with these words.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="List only the latest N.")
@_json
@click.pass_context
def sessions(context: click.Context, as_json: bool, words: tuple[str, ...], limit: int | None) -> int:
    """List, search, show or delete saved conversations."""
    return 0 if context.invoked_subcommand else _run("history:list_sessions", as_json=as_json, words=words, limit=limit)


@sessions.command()
@click.argument("words", nargs=-1, required=True)
@_json
def search(words: tuple[str, ...], as_json: bool) -> int:
    """List the conversations with these words in a question or its answer."""
    return _run("history:list_sessions", as_json=as_json, words=words, limit=None)


@sessions.command()
@click.argument("name", metavar="[ID]", required=False)
@_json
def show(name: str | None, as_json: bool) -> int:
    """Print a conversation's reports."""
    return _run("history:export", as_json=as_json, name=name, number=None, output=None, force=False)


@sessions.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True)
def delete(names: tuple[str, ...]) -> int:
    """Delete conversations, with their sources."""
    return _run("history:delete", names=names)


@cli.command()
@click.argument("name", metavar="[ID]", required=False)
@click.option("--report", "number", type=click.IntRange(min=1), metavar="N", help="Only its Nth report.")
@_output
@_force
@_json
def export(as_json: bool, **options: Any) -> int:
    """Save a conversation's reports in any format. Default: the latest conversation."""
    return _run("history:export", as_json=as_json, **options)
