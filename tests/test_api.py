"""From programs: the Python API, MCP, plug-ins and shell completion."""

import asyncio
import html
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import research_agent
from tests.standin import Raw, Says, article, searches
from tests.support import BRIDGE, COMMAND, FERRY, ROOT, cites, failure, run


def test_research_works_with_or_without_a_running_loop_and_stores_nothing(web, groq):
    web.then = lambda seen: cites(BRIDGE)(seen) if "[1.1]" in seen.text else searches("bridge")

    async def in_a_notebook():
        return research_agent.research("How long?"), await research_agent.research_async("How long?")

    reports = [research_agent.research("How long?"), *asyncio.run(in_a_notebook())]
    assert {report.answer for report in reports} == {f"{BRIDGE[:-1]} [1]."}
    assert not Path("home/conversations.db").exists()


def test_a_conversation_streams_events_to_both_kinds_of_caller(web, groq):
    web.script = [searches("ferry"), cites(FERRY), f"{FERRY[:-1]} [2.1]."]

    async def follow_up(conversation):
        return [event async for event in conversation.stream_async("Shorten that")]

    with research_agent.Conversation() as conversation:
        events = list(conversation.stream("What crossed?"))
        last = asyncio.run(follow_up(conversation))[-1]
    assert research_agent.Searching("ferry") in events
    assert last.report.sources == events[-1].report.sources


def test_failures_are_exceptions_that_name_the_fix(server, groq):
    server.then = failure(401, "Invalid API Key")
    with pytest.raises(research_agent.SettingsError, match="GROQ_API_KEY"):
        research_agent.research("Why?")


def test_files_stay_local_unless_a_provider_is_named(server, groq):
    Path("notes.txt").write_text(BRIDGE)
    assert (research_agent.research("bridge", docs="notes.txt").provider, server.seen) == ("none", [])


def test_check_takes_text_and_a_report_displays_as_html(web):
    report = research_agent.check(f"The bridge is 987 metres long ({web.url}/bridge).")
    assert report.claims[0].verdict == "conflict"
    assert 'class="doubt conflict"' in html.unescape(report._repr_html_())


def test_a_users_own_tools_module_is_named():
    Path("tools.py").write_text("")
    result = subprocess.run([sys.executable, "-c", "import research_agent"], capture_output=True, text=True)
    assert "tools.py hides" in result.stderr
    assert run("--help").returncode == 0


def test_mcp_through_the_sdks_own_client(web):
    mcp = pytest.importorskip("mcp")
    progress = []

    async def note(step, total, message):
        progress.append(message)

    async def talk():
        async with mcp.Client(mcp.StdioServerParameters(command=COMMAND, args=["mcp"], env=dict(os.environ))) as client:
            return [
                await client.call_tool("research", {"question": "Aldmoor bridge"}, progress_callback=note),
                await client.call_tool("check", {"report": f"The bridge is 987 metres long ({web.url}/bridge)."}),
                await client.call_tool("research", {"question": " "}),
            ]

    found, checked, empty = asyncio.run(talk())
    assert (found.structured_content["sources"][0]["title"], BRIDGE in found.content[0].text) == ("The bridge", True)
    assert checked.structured_content["claims"][0]["verdict"] == "conflict"
    assert ("Searching" in progress, empty.is_error, "empty" in empty.content[0].text) == (True, True, True)


def test_an_installed_plug_in_adds_a_search_service_a_tool_and_a_provider(server, groq):
    site = Path("site").resolve()
    (site / "archive-1.dist-info").mkdir(parents=True)
    (site / "archive-1.dist-info" / "METADATA").write_text("Name: archive\nVersion: 1\n")
    (site / "archive-1.dist-info" / "entry_points.txt").write_text(
        "[research_agent.search]\narchive = archive:Archive\n[research_agent.providers]\necho = archive:ECHO\n"
        "[research_agent.tools]\nmiles = archive:to_miles\nbroken = archive:missing\n"
    )
    (site / "archive.py").write_text((ROOT / "docs" / "examples" / "archive.py").read_text(encoding="utf-8"))
    url = server.add_page("/bridge", article("The bridge", BRIDGE), listed=False)
    server.pages["/api/find"] = Raw({"hits": [{"link": url, "name": "The bridge"}]})
    server.script = [Says(calls=[*searches("bridge").calls, ("to_miles", {"kilometres": 1.609344})]), cites(BRIDGE)]
    variables = {"PYTHONPATH": str(site), "ARCHIVE_BASE_URL": server.url}
    result = run("How long?", "--search", "archive", "--json", **variables)
    assert (json.loads(result.stdout)["sources"][0]["url"], server.seen[1].body["messages"][-1]["content"]) == (
        url,
        "1.0",
    )
    assert "The plug-in broken could not be loaded" in result.stderr
    assert run("hi", "--provider", "echo", **variables).stdout.startswith("Hello!")


@pytest.mark.parametrize(("typed", "offered"), [("--dep", "--depth"), ("ch", "check"), ("--depth q", "quick")])
def test_shell_completion(typed, offered):
    words = {"COMP_WORDS": f"research-agent {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert run(_RESEARCH_AGENT_COMPLETE="bash_complete", **words).stdout == f"plain,{offered}\n"


def test_questions_asked_at_once_each_get_their_own_report(web):
    async def both():
        async with research_agent.Conversation() as conversation:
            return await asyncio.gather(*map(conversation.ask_async, ["Aldmoor bridge", "ferry people"]))

    assert [report.question for report in asyncio.run(both())] == ["Aldmoor bridge", "ferry people"]


def test_research_works_in_a_forked_process(web):
    code = (
        "import os, research_agent as r; r.research('bridge'); os.wait() if os.fork() else print(r.research('ferry'))"
    )
    assert FERRY in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=50).stdout
