"""A model as the loop sees it: paced, retried, and replaced by the next in line when it is spent or down."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from providers.budget import Budget
from providers.catalog import Provider
from providers.errors import ProviderError, QuotaSpent, RateLimited, TooLarge, Transient, UnknownModel
from providers.explaining import explained
from providers.messages import Adapter, Endpoint, Reply, Request, as_text, without_keys
from providers.retry import Waiting, with_retries
from providers.runtime import Clock, in_thread, load
from providers.text_protocol import TextProtocol

SPENT_SECONDS = 3600
DOWN_SECONDS = 120


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class ModelChoice:
    provider: Provider
    endpoint: Endpoint
    name: str | None = None
    """None means the provider's default, with its sibling in reserve."""
    text_tools: bool = False


Emit = Callable[[Waiting | Notice], None]


class _Connection:
    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice
        self._adapter: Adapter | None = None
        self._opening = asyncio.Lock()

    async def open(self) -> Adapter:
        async with self._opening:
            if self._adapter is None:
                try:
                    adapter = await in_thread(await load(self.choice.provider.adapter), self.choice.endpoint)
                except (ImportError, OSError, ValueError) as error:
                    raise ProviderError(str(error)) from error
                self._adapter = TextProtocol(adapter, always=self.choice.text_tools)
            return self._adapter

    async def close(self) -> None:
        if self._adapter:
            await self._adapter.close()


@dataclass
class Candidate:
    """One model of one provider. Limits are per model, so each has its own budget."""

    connection: _Connection
    name: str
    budget: Budget
    resting_until: float = float("-inf")

    @property
    def provider(self) -> Provider:
        return self.connection.choice.provider


class Model:
    def __init__(self, choices: Sequence[ModelChoice], clock: Clock) -> None:
        self._clock = clock
        self._connections = [_Connection(choice) for choice in choices]
        self._candidates = [
            Candidate(connection, name, Budget(choice.provider.limits, clock))
            for connection, choice in zip(self._connections, choices, strict=True)
            for name in ([choice.name] if choice.name else choice.provider.default_models)
        ]

    def current(self, *, small: bool = False) -> Candidate:
        """The first in line that is not resting or, if `small`, that provider's smallest."""
        ready = self._ready() or self._candidates[-1:]
        return [each for each in ready if each.connection is ready[0].connection][-1 if small else 0]

    async def connect(self) -> None:
        await self.current().connection.open()

    async def close(self) -> None:
        for connection in self._connections:
            await connection.close()

    async def generate(
        self, request: Request, emit: Emit, on_text: Callable[[str], None] = lambda text: None, *, small: bool = False
    ) -> Reply:
        """`on_text` gets all the text so far, which starts afresh after a retry.

        TooLarge means that the budget is now smaller, and that a request built to fit it may succeed.
        """
        while True:
            candidate = self.current(small=small)
            sized = replace(request, max_output_tokens=candidate.budget.output_tokens)
            try:
                return await self._send(candidate, sized, emit, on_text)
            except ProviderError as error:
                if isinstance(error, TooLarge) and candidate.budget.shrink(sized, error):
                    raise
                failure = explained(error, candidate.provider, candidate.connection.choice.endpoint, candidate.name)
                # A review is not worth the main model's quota.
                if (small and candidate is not self.current()) or not self._rest(candidate, error):
                    raise failure from error
                successor = self.current(small=small)
                title = successor.provider.title
                if isinstance(error, QuotaSpent):
                    emit(
                        Notice(
                            f"Today's quota for {candidate.name} is spent, so {successor.name} on {title} takes over."
                        )
                    )
                else:
                    emit(
                        Notice(
                            f"{candidate.provider.title} is not answering, so {successor.name} on {title} takes over."
                        )
                    )
                if not successor.budget.fits(request):
                    raise TooLarge("the next model takes less") from error

    def _ready(self) -> list[Candidate]:
        return [candidate for candidate in self._candidates if candidate.resting_until <= self._clock.now()]

    def _rest(self, failed: Candidate, error: ProviderError) -> bool:
        """Set aside a spent model, or all of a provider that is down, if that leaves another to try."""
        is_spent = isinstance(error, QuotaSpent)
        resting = [c for c in self._candidates if (c is failed if is_spent else c.connection is failed.connection)]
        if not isinstance(error, QuotaSpent | Transient | UnknownModel) or all(
            candidate in resting for candidate in self._ready()
        ):
            return False
        for candidate in resting:
            candidate.resting_until = self._clock.now() + (SPENT_SECONDS if is_spent else DOWN_SECONDS)
        return True

    async def _send(self, candidate: Candidate, request: Request, emit: Emit, on_text: Callable[[str], None]) -> Reply:
        adapter, budget, title = await candidate.connection.open(), candidate.budget, candidate.provider.title

        keys = [candidate.connection.choice.endpoint.key]

        async def attempt() -> Reply:
            text = ""

            def on_piece(piece: str) -> None:
                nonlocal text
                text += piece
                on_text(without_keys(text, keys))

            async with budget.admitted(
                request, lambda seconds: emit(Waiting(seconds, f"{title} is at its rate limit"))
            ):
                sent_at = self._clock.now()
                try:
                    async with asyncio.timeout(candidate.provider.longest_reply):
                        reply = await adapter.generate(candidate.name, request, on_piece)
                except TimeoutError:
                    raise Transient("the reply took too long") from None
                except RateLimited as error:
                    budget.refused(error.wait)
                    raise
                budget.observe(request, reply.input_tokens, reply.allowance, sent_at)
                message = replace(reply.message, text=without_keys(reply.message.text, keys))
                return replace(reply, message=message, seconds=self._clock.now() - sent_at)

        reply = await with_retries(title, attempt, self._clock, emit)
        if reply.input_tokens:
            return reply
        # Some servers report no usage.
        return replace(reply, input_tokens=budget.size(request), output_tokens=budget.estimate(as_text(reply.message)))
