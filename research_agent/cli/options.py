"""The options that commands share, in the groups that `--help` shows."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


class GroupedOption(click.Option):
    def __init__(self, names: list[str], *, group: str, **details: Any) -> None:
        super().__init__(names, **details)
        self.group = group


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                groups.setdefault(getattr(parameter, "group", "Other"), []).append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=22)


def _option(group: str, *names: str, choices: str = "", **details: Any) -> Callable[[Function], Function]:
    if choices:
        details |= {"type": click.Choice(choices.split(), case_sensitive=False), "metavar": "NAME"}
    return click.option(*names, cls=GroupedOption, group=group, **details)


_OPTIONS: dict[str, Callable[[Any], Any]] = {
    "provider": _option(
        "Model",
        "--provider",
        metavar="LIST",
        help="groq, gemini, openai, ollama, huggingface or none. A comma list is a fallback order.",
    ),
    "model": _option("Model", "--model", metavar="NAME", help="A model in place of the provider's default."),
    "text_tools": _option(
        "Model", "--text-tools", is_flag=True, help="Offer tools as text, to a model with no tool calling."
    ),
    "depth": _option(
        "Research", "--depth", choices="quick standard deep", help="quick, standard (the default) or deep."
    ),
    "max_steps": _option(
        "Research", "--max-steps", type=click.IntRange(min=1), metavar="N", help="Most rounds of research. Default: 8."
    ),
    "lang": _option(
        "Research", "--lang", metavar="CODE", help="The language to use, such as ar. Default: the question's."
    ),
    "search": _option(
        "Sources",
        "--search",
        metavar="LIST",
        help="tavily, duckduckgo, wikipedia or searxng. A comma list is a fallback order.",
    ),
    "docs": _option("Sources", "--docs", type=PATH, help="Search this file or folder. Alone, it turns web search off."),
    "site": _option("Sources", "--site", multiple=True, metavar="SITE", help="Use only these sites."),
    "exclude_site": _option("Sources", "--exclude-site", multiple=True, metavar="SITE", help="Never use these sites."),
    "since": _option(
        "Sources", "--since", metavar="WHEN", help="Use pages from this date or period on, as in 2026-03-01 or 2w."
    ),
    "news": _option("Sources", "--news", is_flag=True, help="Search news."),
    "no_cache": _option("Sources", "--no-cache", is_flag=True, help="Neither read nor write the cache."),
    "pairs": _option(
        "Checking", "--pairs", type=PATH, help='Check lines of {"id", "claim", "sources"}; - reads a pipe.'
    ),
    "check": _option(
        "Checking",
        "--check",
        choices="auto wording model nli",
        help="wording (code alone), model (and a review call), nli (and a local model), or auto.",
    ),
    "strict": _option("Checking", "--strict", is_flag=True, help="Exit with 3 if any sentence is not supported."),
    "resume": _option("Earlier work", "--resume", is_flag=True, help="Continue the latest conversation."),
    "session": _option("Earlier work", "--session", "session_id", metavar="ID", help="Continue that conversation."),
    "fresh": _option(
        "Earlier work", "--fresh", is_flag=True, help="Do again what an earlier run of this file finished."
    ),
    "report": _option(
        "Earlier work", "--report", "number", type=click.IntRange(min=1), metavar="N", help="Only its Nth report."
    ),
    "json": _option("Output", "--json", "as_json", is_flag=True, help="Print one line of JSON for each result."),
    "output": _option(
        "Output",
        "-o",
        "--output",
        type=PATH,
        help="Save the reports as .md, .html, .pdf, .docx, .json, .jsonl, .bib or .csl.json.",
    ),
    "force": _option("Output", "--force", is_flag=True, help="Let -o replace a file."),
    "rtl": _option(
        "Output",
        "--rtl",
        choices="auto pinned visual words logical",
        help="auto, pinned, visual, words or logical: how right-to-left text is drawn.",
    ),
    "verbose": _option("Output", "-v", "--verbose", is_flag=True, help="Trace each thought, call and result."),
}
RESEARCH = "provider model text_tools depth max_steps lang search docs site exclude_site since news no_cache check"
OUTPUT = "json output force rtl"


def options(*names: str) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for name in reversed(" ".join(names).split()):
            function = _OPTIONS[name](function)
        return function

    return decorate
