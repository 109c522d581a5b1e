"""The one retry policy. The SDKs' own retries are off."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential_jitter, wait_random

from providers.errors import RateLimited, Transient, Unreachable
from providers.runtime import Clock

T = TypeVar("T")

ATTEMPTS = 4
LONGEST_WAIT = 65.0
LONGEST_TOTAL_WAIT = 150.0
# So that a service that hangs is tried twice, not four times.
LONGEST_TRYING = 50.0

_backoff = wait_exponential_jitter(initial=0.5, max=8, jitter=0.25)
_jitter = wait_random(0.05, 0.25)


@dataclass(frozen=True)
class Waiting:
    seconds: float
    reason: str
    for_rate_limit: bool = True


async def with_retries(
    service: str,
    attempt: Callable[[], Awaitable[T]],
    clock: Clock,
    emit: Callable[[Waiting], None],
    attempts: int = ATTEMPTS,
) -> T:
    spent: list[float] = []

    async def timed() -> T:
        started = clock.now()
        try:
            return await attempt()
        except Transient as error:
            spent.append(0 if isinstance(error, RateLimited) else clock.now() - started)
            raise

    def announce(state: RetryCallState) -> None:
        error = _failure(state)
        emit(Waiting(state.upcoming_sleep, _reason(service, error), isinstance(error, RateLimited)))

    retrying = AsyncRetrying(
        retry=retry_if_exception(lambda e: isinstance(e, Transient) and (e.wait or 0) <= LONGEST_WAIT),
        stop=lambda state: (
            state.attempt_number >= attempts or state.idle_for > LONGEST_TOTAL_WAIT or sum(spent) > LONGEST_TRYING
        ),
        wait=_pause,
        sleep=clock.sleep,
        before_sleep=announce,
        reraise=True,
    )
    result: T = await retrying(timed)
    return result


def _failure(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _pause(state: RetryCallState) -> float:
    error = _failure(state)
    if isinstance(error, Transient) and error.wait is not None:
        return error.wait + _jitter(state)
    return _backoff(state)


def _reason(service: str, error: BaseException | None) -> str:
    if isinstance(error, RateLimited):
        return f"{service} is at its rate limit"
    if isinstance(error, Unreachable):
        return f"{service} could not be reached"
    return f"{service} had a passing fault"
