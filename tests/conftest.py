import os
import re
import socket

import pytest
from hypothesis import settings

from research_agent import blocking
from research_agent.core import Core
from research_agent.environment import Environment
from research_agent.services import Services
from research_agent.settings import load_settings
from tests.standin import StandIn, article
from tests.support import BRIDGE, FERRY, KEYS, FakeClock

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Every test has its own home and folder, no real keys, and nowhere to connect to but the stand-in."""
    stand_in = StandIn()
    for name in list(os.environ):
        if re.search(r"_API_KEY|_TOKEN$|_URL$|_PROXY$|^RESEARCH_AGENT_|^MODEL$|COLOR", name, re.IGNORECASE):
            monkeypatch.delenv(name)
    fence = {"RESEARCH_AGENT_DEBUG": "1", "HTTPS_PROXY": stand_in.url, "NO_PROXY": "127.0.0.1,localhost"}
    for name, value in (stand_in.variables() | fence | {"RESEARCH_AGENT_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    yield stand_in
    stand_in.stop()


@pytest.fixture
def web(server):
    """Two pages that any search finds."""
    server.add_page("/bridge", article("The bridge", BRIDGE), snippet="About the bridge.")
    server.add_page("/ferry", article("The ferry", FERRY), snippet="About the ferry.")
    return server


@pytest.fixture(params=list(KEYS))
def provider(request, monkeypatch):
    monkeypatch.setenv(*KEYS[request.param])
    return request.param


@pytest.fixture
def groq(monkeypatch):
    monkeypatch.setenv(*KEYS["groq"])
    return "groq"


@pytest.fixture
def gemini(monkeypatch):
    monkeypatch.setenv(*KEYS["gemini"])
    return "gemini"


@pytest.fixture
def closed_port():
    """A loopback address that refuses connections, and that no other test can take meanwhile."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def wait():
    """Runs a coroutine to its end."""
    return blocking.run


class Chat:
    def __init__(self, provider, saved=None, **options):
        settings = load_settings(Environment.load(), provider=provider, **options)
        self.clock = FakeClock()
        self.conversation = Core(Services(settings, self.clock), saved)
        self.events = []

    def ask(self, question="How long is the Aldmoor bridge?"):
        return self.follow(self.conversation.ask(question))

    def follow(self, events):
        self.events = []
        self.events.extend(blocking.iterate(events))
        return self.events[-1].report

    def saw(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


@pytest.fixture
def chat():
    """Starts conversations, and closes them afterwards."""
    chats = []

    def start(provider, **options):
        chats.append(Chat(provider, **options))
        return chats[-1]

    yield start
    for each in chats:
        blocking.run(each.conversation.services.close())
