"""A provider's failure as one line that names the fix."""

from urllib.parse import urlsplit

from providers.catalog import Provider
from providers.errors import KeyRefused, ProviderError, QuotaSpent, RateLimited, TooLarge, UnknownModel, Unreachable
from providers.messages import Endpoint, without_keys


def explained(error: ProviderError, provider: Provider, endpoint: Endpoint, model: str) -> ProviderError:
    title = provider.title
    match error:
        case KeyRefused():
            return KeyRefused(f"{title} refused the key. Set {provider.key_variable} to one from {provider.key_page}")
        case UnknownModel():
            other = next((name for name in provider.default_models if name != model), "NAME")
            return UnknownModel(f"{title} has no model named {model}. Choose another, such as --model {other}")
        case QuotaSpent():
            message = f"Today's {title} quota is spent. Try later, or choose another --provider."
        case RateLimited():
            message = f"{title} is still at its rate limit. Try later, or choose another --provider."
        case Unreachable() if urlsplit(endpoint.url).hostname in ("localhost", "127.0.0.1", "::1"):
            message = (
                f"Could not reach {title} at {urlsplit(endpoint.url).netloc.rpartition('@')[2]}. "
                "Check your network connection, and that the server is running."
            )
        case Unreachable():
            message = f"Could not reach {title} at {urlsplit(endpoint.url).hostname}. Check your network connection."
        case TooLarge():
            message = f"{model} accepts too few tokens for this question. Choose another --model."
        case _:
            detail = without_keys(str(error), [endpoint.key])[:400]
            message = f"{title} failed: {detail}"
    return ProviderError(message)
