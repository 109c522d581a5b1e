"""Runs in gpt-researcher's own environment: one report for each argument, with its defaults."""

import asyncio
import os
import sys

from gpt_researcher import GPTResearcher
from gpt_researcher.retrievers.tavily.tavily_search import TavilySearch

_initialise = TavilySearch.__init__


def _initialise_on_loopback(self, *arguments, **options):
    # Its address is fixed in code.
    _initialise(self, *arguments, **options)
    self.base_url = f"{os.environ['TAVILY_BASE_URL']}/search"


TavilySearch.__init__ = _initialise_on_loopback


async def main():
    for question in sys.argv[1:]:
        researcher = GPTResearcher(question, verbose=False)
        await researcher.conduct_research()
        print(await researcher.write_report(), flush=True)


asyncio.run(main())
