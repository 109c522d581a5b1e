"""Runs in smolagents' own environment, with its stock page tool and a small Tavily tool."""

import os
import sys

import requests
from smolagents import OpenAIServerModel, ToolCallingAgent, VisitWebpageTool, tool


@tool
def tavily_search(query: str) -> str:
    """Search the web.

    Args:
        query: What to search for.
    """
    reply = requests.post(f"{os.environ['TAVILY_BASE_URL']}/search", json={"query": query}, timeout=30).json()
    return "\n".join(f"{row['url']} {row['title']}: {row['content']}" for row in reply["results"])


model = OpenAIServerModel("scripted", api_base=os.environ["OPENAI_BASE_URL"], api_key="none")
print(ToolCallingAgent([tavily_search, VisitWebpageTool()], model, verbosity_level=0).run(sys.argv[1]))
