"""One loopback server that stands in for every outside service, speaking each one's wire format.

Its error bodies were written from the services' documentation and public reports; they are not recordings.
"""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests import wire


@dataclass
class Says:
    """A model's turn, in no particular wire format."""

    text: str = ""
    calls: list = field(default_factory=list)
    ending: str = "stop"  # or "length", "early", "reset", "error"
    headers: dict = field(default_factory=dict)
    thought: str = ""


@dataclass
class Raw:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0


@dataclass
class Seen:
    """A request to a model. `text` is all that the model would read, chained history included."""

    api: str
    body: dict
    key: str
    text: str

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]


def searches(*queries):
    return Says(calls=[("web_search", {"queries": list(queries)})])


def article(title, *paragraphs, head=""):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<html><head><title>{title}</title>{head}</head><body><article>{body}</article></body></html>"


class MinuteLimit:
    """Wraps a model in Groq's free tier: tokens a minute for each model, with reserved output counted."""

    def __init__(self, server, model, now=time.monotonic, limit=8000):
        self.refusals = []
        self._server, self._model, self._now, self._limit = server, model, now, limit
        self._used = {}
        self._lock = threading.Lock()

    def __call__(self, seen):
        cost, rate = self._server.count_tokens(seen.text) + seen.body["max_completion_tokens"], self._limit / 60
        with self._lock:
            used, then = self._used.get(seen.body["model"], (0, 0))
            used = max(0, used - (self._now() - then) * rate)
            if used + cost > self._limit:
                self.refusals.append(413 if cost > self._limit else 429)
                wait = (used + cost - self._limit) / rate
                text = f"Request too large: Limit {self._limit}" if cost > self._limit else f"Try again in {wait:.2f}s"
                return Raw({"error": {"message": text, "code": "rate_limit_exceeded"}}, self.refusals[-1])
            self._used[seen.body["model"]] = (used + cost, self._now())
        limits = {
            "limit": self._limit,
            "remaining": int(self._limit - used - cost),
            "reset": f"{(used + cost) / rate:.2f}s",
        }
        turn = self._model(seen)
        turn = Says(turn) if isinstance(turn, str) else turn
        return replace(turn, headers={f"x-ratelimit-{name}-tokens": value for name, value in limits.items()})


class StandIn(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 1024

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []  # Says, Raw, text, or a function from Seen to one of those.
        self.then = None  # The same, for when the script has run out.
        self.seen = []
        self.results = []  # Rows, Raw, or a function from the query to either.
        self.search_requests = []
        self.pages = {}
        self.fetched = []
        self.interactions = {}
        self.first_token_seconds = self.search_seconds = 0
        self.tokens_a_second = float("inf")
        self.raw_content_seconds = 0.5
        self.count_tokens = lambda text: len(text.encode()) // 4
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients hang up on slow pages by design."""

    def stop(self):
        self.shutdown()
        self.server_close()

    def add_page(self, path, content, *, title="", snippet="", listed=True, kind="text/html; charset=utf-8", **how):
        self.pages[path] = Raw(content, headers={"Content-Type": kind} | how.pop("headers", {}), **how)
        if listed:
            self.results.append({"url": self.url + path, "title": title, "content": snippet})
        return self.url + path

    def variables(self):
        return {
            "GROQ_BASE_URL": self.url,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            **dict.fromkeys(("OPENAI_BASE_URL", "OLLAMA_BASE_URL", "HF_BASE_URL"), f"{self.url}/v1"),
            "SEARXNG_URL": f"{self.url}/searxng",
            "RESEARCH_AGENT_WIKIPEDIA_URL": f"{self.url}/wikipedia/{{lang}}",
            "TAVILY_BASE_URL": self.url,
            "TAVILY_API_KEY": "tvly-test-key",
            "RESEARCH_AGENT_ALLOW_HOSTS": "127.0.0.1",
        }

    def turn_for(self, seen):
        self.seen.append(seen)
        turn = self.script.pop(0) if self.script else self.then
        turn = turn(seen) if callable(turn) else turn
        if turn is None:
            return Raw({"error": {"message": "the script has run out"}}, 400)
        return Says(turn) if isinstance(turn, str) else turn

    def rows_for(self, query):
        time.sleep(self.search_seconds)
        return self.results(query) if callable(self.results) else self.results


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        service = address.path.split("/")[1]
        if service not in wire.SEARCH_REPLIES:
            server.fetched.append(self.path)
            page = server.pages.get(self.path) or server.pages.get(address.path, Raw(status=404))
            return self._send(page(self) if callable(page) else page)
        parameters = parse_qs(address.query)
        (query,) = parameters.get("q") or parameters["gsrsearch"]
        agent = self.headers["User-Agent"]
        server.search_requests.append({"service": service, "query": query, "path": self.path, "agent": agent})
        rows = server.rows_for(query)
        return self._send(rows if isinstance(rows, Raw) else Raw(wire.SEARCH_REPLIES[service](rows)))

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers.get("x-goog-api-key") or self.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.path == "/search":
            server.search_requests.append({"service": "tavily", "key": key, **body})
            too_long = Raw({"detail": {"error": "Query is too long."}}, 400)
            time.sleep(server.raw_content_seconds if body.get("include_raw_content") else 0)
            rows = too_long if len(body["query"]) > 400 else server.rows_for(body["query"])
            return self._send(rows if isinstance(rows, Raw) else Raw({"query": body["query"], "results": rows}))
        api = wire.Interactions(server.interactions) if self.path == "/v1/interactions" else wire.ChatCompletions()
        if refusal := api.refusal(body):
            return self._send(Raw({"error": refusal[1]}, refusal[0]))
        seen = Seen(api.name, body, key, api.prompt(body))
        turn = server.turn_for(seen)
        if isinstance(turn, Raw):
            return self._send(turn)
        calls = json.dumps(turn.calls, ensure_ascii=False) if turn.calls else ""
        usage = server.count_tokens(seen.text), server.count_tokens(turn.thought + turn.text + calls)
        writing_seconds = usage[1] / server.tokens_a_second
        if not body.get("stream"):
            return self._send(Raw(api.whole(turn, *usage), delay=server.first_token_seconds + writing_seconds))
        return self._stream(turn, list(api.events(seen, turn, *usage)), writing_seconds)

    def _send(self, raw):
        time.sleep(raw.delay)
        is_json = isinstance(raw.body, dict | list)
        body = json.dumps(raw.body) if is_json else raw.body
        body = body.encode() if isinstance(body, str) else body
        kind = "application/json" if is_json else "text/html"
        self._begin(raw.status, {"Content-Type": kind, "Content-Length": len(body)} | raw.headers)
        for piece in [body[n : n + 1] for n in range(len(body))] if raw.drip else [body]:
            self.wfile.write(piece)
            time.sleep(raw.drip)

    def _stream(self, turn, events, writing_seconds):
        seconds_a_character = writing_seconds / (sum(characters for _, characters in events) or 1)
        due = time.monotonic() + self.server.first_token_seconds
        time.sleep(self.server.first_token_seconds)
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"} | turn.headers)
        with suppress(ConnectionError):
            for event, characters in events:
                due += characters * seconds_a_character
                time.sleep(max(0, due - time.monotonic()))
                self.wfile.write(b"%x\r\n%s\r\n" % (len(event.encode()), event.encode()))
            self.close_connection = turn.ending == "reset"
            if not self.close_connection:
                self.wfile.write(b"0\r\n\r\n")

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
