"""A model as the loop sees it: an adapter with pacing, retries and the move to a sibling."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from providers.budget import Budget
from providers.catalog import Provider
from providers.errors import (
    KeyRefused,
    ProviderError,
    QuotaSpent,
    RateLimited,
    TooLarge,
    UnknownModel,
    Unreachable,
)
from providers.messages import Adapter, Endpoint, Reply, Request, as_text
from providers.retry import Waiting, with_retries
from providers.runtime import Clock, in_thread, load


@dataclass(frozen=True)
class Notice:
    text: str


Emit = Callable[[Waiting | Notice], None]


class Model:
    def __init__(self, provider: Provider, endpoint: Endpoint, name: str | None, clock: Clock) -> None:
        self.provider = provider
        self._endpoint = endpoint
        self._clock = clock
        self._names = [name] if name else [provider.model, provider.sibling]
        self._budgets = {each: Budget(provider.limits, clock) for each in self._names}
        self._adapter: Adapter | None = None
        self._connecting = asyncio.Lock()

    @property
    def name(self) -> str:
        return self._names[0]

    @property
    def budget(self) -> Budget:
        return self._budgets[self.name]

    def name_of(self, *, small: bool) -> str:
        return self._names[-1 if small else 0]

    def budget_of(self, *, small: bool) -> Budget:
        return self._budgets[self.name_of(small=small)]

    async def connect(self) -> Adapter:
        async with self._connecting:
            if self._adapter is None:
                module = await load(self.provider.adapter_module)
                self._adapter = await in_thread(module.connect, self._endpoint)
            return self._adapter

    async def close(self) -> None:
        if self._adapter:
            await self._adapter.close()

    async def generate(
        self, request: Request, emit: Emit, on_text: Callable[[str], None] = lambda text: None, *, small: bool = False
    ) -> Reply:
        """`small` asks for the sibling. `on_text` gets all the text so far, which starts afresh after a retry.

        TooLarge means that the budget has shrunk, so that a request built to fit it now may succeed.
        """
        while True:
            name, budget = self.name_of(small=small), self.budget_of(small=small)
            sized = replace(request, max_output_tokens=budget.output_tokens)
            try:
                return await self._paced(name, sized, emit, on_text)
            except ProviderError as error:
                if isinstance(error, TooLarge) and budget.shrink(sized, error):
                    raise
                spent = isinstance(error, QuotaSpent)
                if not spent or name == self._names[-1]:
                    raise self._explained(error, name) from error
                self._names = self._names[-1:]
                emit(Notice(f"Today's quota for {name} is spent, so {self.name} takes over."))

    async def _paced(self, name: str, request: Request, emit: Emit, on_text: Callable[[str], None]) -> Reply:
        adapter, budget = await self.connect(), self._budgets[name]

        async def attempt() -> Reply:
            text = ""

            def on_piece(piece: str) -> None:
                nonlocal text
                text += piece
                on_text(text)

            return await adapter.generate(name, request, on_piece)

        if seconds := budget.reserve(request):
            emit(Waiting(seconds, f"{self.provider.title} is at its rate limit"))
            await self._clock.sleep(seconds)
        reply = await with_retries(self.provider.title, attempt, self._clock, emit)
        budget.observe(request, reply.input_tokens, reply.allowance)
        if reply.input_tokens:
            return reply
        # Some servers report no usage.
        return replace(reply, input_tokens=budget.size(request), output_tokens=budget.estimate(as_text(reply.message)))

    def _explained(self, error: ProviderError, name: str) -> ProviderError:
        """The failure as one line that names the fix."""
        provider, title = self.provider, self.provider.title
        match error:
            case KeyRefused():
                return KeyRefused(
                    f"{title} refused the key. Set {provider.key_variable} to one from {provider.key_page}"
                )
            case UnknownModel():
                other = provider.sibling if name == provider.model else provider.model
                return UnknownModel(f"{title} has no model named {name}. Choose another, such as --model {other}")
            case QuotaSpent():
                message = f"Today's {title} quota is spent. Try later, or choose another --provider."
            case RateLimited():
                message = f"{title} is still at its rate limit. Try later, or choose another --provider."
            case Unreachable():
                host = urlsplit(self._endpoint.url).hostname
                message = f"Could not reach {title} at {host}. Check your network connection."
            case TooLarge():
                message = f"{name} accepts too few tokens for this question. Choose another --model."
            case _:
                detail = str(error).replace(self._endpoint.key, "[key]")
                message = f"{title} failed: {detail}"
        return ProviderError(message)
