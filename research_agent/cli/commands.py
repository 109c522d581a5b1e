"""Commands and their options."""

from functools import partial
from pathlib import Path
from typing import Any

import click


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


_provider = click.option("--provider", metavar="NAME", help="groq, gemini, or none to use no model.")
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
@click.option("--max-steps", type=click.IntRange(min=1), metavar="N", help="Most rounds of research. Default: 8.")
@click.option("--search", metavar="LIST", help="tavily or duckduckgo; a comma list is a fallback order.")
@click.option("--docs", type=click.Path(path_type=Path), help="Search this file or folder instead of the web.")
@_check
@click.option("--strict", is_flag=True, help="Exit with 3 if any sentence is not supported.")
@_json
@_output
@_force
@_rtl
def ask(question: tuple[str, ...], as_json: bool, rtl: str | None, **options: Any) -> int:
    """Answer a question, or several (the default)."""
    from research_agent.cli.asking import run
    from research_agent.cli.starting import start

    # Under an ASCII locale, other letters arrive as escaped bytes.
    typed = " ".join(question).encode(errors="surrogateescape").decode(errors="replace") if question else None
    return start(
        partial(run, question=typed, **options), as_json=as_json, rtl=rtl, lang=options["lang"], question=typed
    )


@cli.command()
@click.argument("report", required=False, type=click.Path(path_type=Path))
@click.option("--pairs", type=click.Path(path_type=Path), help='Lines of {"id", "claim", "sources"}; - reads a pipe.')
@_check
@_provider
@_model
@_lang
@_json
@_output
@_force
@_rtl
def check(as_json: bool, rtl: str | None, **options: Any) -> int:
    """Audit a Markdown or HTML report against the sources that it cites."""
    from research_agent.cli.checking import run
    from research_agent.cli.starting import start

    return start(partial(run, as_json=as_json, **options), as_json=as_json, rtl=rtl, lang=options["lang"])


@cli.command()
@_lang
@_rtl
def doctor(rtl: str | None, lang: str | None) -> int:
    """Show a right-to-left test card, and keep the mode that looks right."""
    from research_agent.cli.doctor import run
    from research_agent.cli.starting import start

    return start(run, rtl=rtl, lang=lang)
