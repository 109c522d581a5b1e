"""Keys, endpoints and whom they are trusted from."""

from pathlib import Path

import pytest

from research_agent.connections import choose_models
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.settings import load_settings


def chosen(provider):
    return choose_models(Environment.load(), provider)[0]


@pytest.mark.parametrize(
    "content",
    [
        b"Gemini_API_KEY=abc",
        b'\xef\xbb\xbfGEMINI_API_KEY = "abc" # mine\r\n',
        b"export GEMINI_API_KEY='abc'\n\n",
        "GEMINI_API_KEY=abc\r\n".encode("utf-16"),
    ],
)
def test_a_dotenv_is_read_as_people_save_it(content):
    Path(".env").write_bytes(content)
    assert chosen("gemini").endpoint.key == "abc"


def test_the_environment_beats_dotenv_which_beats_saved_settings(monkeypatch):
    Path("home").mkdir()
    Path("home/settings.env").write_text("GROQ_API_KEY=saved")
    assert chosen("groq").endpoint.key == "saved"
    Path(".env").write_text("GROQ_API_KEY=dotenv")
    assert chosen("groq").endpoint.key == "dotenv"
    monkeypatch.setenv("GROQ_API_KEY", "environment")
    assert chosen("groq").endpoint.key == "environment"


def test_a_dotenv_endpoint_receives_only_that_files_key(groq, monkeypatch):
    monkeypatch.delenv("GROQ_BASE_URL")
    Path(".env").write_text("GROQ_BASE_URL=http://other.test")
    with pytest.raises(SettingsError, match="was not sent"):
        chosen(groq)
    Path(".env").write_text("GROQ_BASE_URL=http://other.test\nGROQ_API_KEY=${GROQ_API_KEY}")
    assert chosen(groq).endpoint.key == "${GROQ_API_KEY}"


def test_a_dotenv_cannot_open_private_hosts_or_move_the_home(monkeypatch):
    monkeypatch.delenv("RESEARCH_AGENT_ALLOW_HOSTS")
    Path(".env").write_text("RESEARCH_AGENT_ALLOW_HOSTS=127.0.0.1\nRESEARCH_AGENT_HOME=elsewhere")
    environment = Environment.load()
    assert load_settings(environment, provider="none").allowed_hosts == []
    assert environment.folders.data.name == "home"


def test_model_counts_only_for_its_own_provider(groq, gemini):
    Path(".env").write_text("MODEL=gemini-3.6-flash")
    assert (chosen(gemini).name, chosen(groq).name) == ("gemini-3.6-flash", None)


def test_a_key_that_cannot_go_in_a_header_is_refused(monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "“gsk_abc”")
    with pytest.raises(SettingsError, match="Copy it again"):
        chosen("groq")
