"""Opt-in: a real small model, which ignores tools and misplaces markers, behind a real llama-server."""

import json
import os
import re
import shutil
import socket
import subprocess
import time

import httpx2
import pytest

from tests.support import DATA, needs_data, run

MODEL_FILE = os.environ.get("LLAMA_GGUF")
QUESTIONS = [
    "Which companies did NASA pick to build moon landers? Give links to your sources.",
    "How did the Chinese hunter catch bubonic plague?",
    "When will Alaska Airlines join Oneworld? End with a list of references.",
]
PAGES = ["space.com.html", "nypost.com.html", "thepointsguy.com.html"]

pytestmark = [needs_data, pytest.mark.skipif(not MODEL_FILE, reason="set LLAMA_GGUF to a model file")]


@pytest.fixture(scope="module")
def llama():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-prefix /openai --jinja -c 8192 -np 1 --seed 1 -n 300".split()
    command = [shutil.which("llama-server"), "-m", MODEL_FILE, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        url = f"http://127.0.0.1:{port}"
        while not _is_ready(url):
            assert process.poll() is None
            time.sleep(0.2)
        yield url
        process.terminate()


def _is_ready(url):
    try:
        return httpx2.get(f"{url}/openai/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.mark.parametrize("route", ["--provider groq", "--provider openai", "--provider openai --text-tools"])
def test_no_invented_source_reaches_the_reader(server, groq, llama, route):
    urls = {server.add_page(f"/{name}", (DATA / "pages" / name).read_bytes()) for name in PAGES}
    result = run(
        "--json",
        *route.split(),
        "--model",
        "small",
        "--verbose",
        "--check",
        "wording",
        stdin="\n".join(QUESTIONS),
        timeout=900,
        GROQ_BASE_URL=llama,
        OPENAI_BASE_URL=f"{llama}/openai/v1",
        RESEARCH_AGENT_CONTEXT_TOKENS="2500",
    )
    print(result.stdout, result.stderr)
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(reports) == len(QUESTIONS)
    for report in reports:
        assert report["usage"]["output_tokens"] > 0
        assert {source["url"] for source in report["sources"]} <= urls
        assert set(re.findall(r"\[([\d., ]+)\]", report["answer"])) == {str(s["n"]) for s in report["sources"]}
        assert not re.search(r"https?://|www\.", report["answer"])
