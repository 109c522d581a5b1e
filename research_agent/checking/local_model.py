"""Finding, downloading and loading the local meaning model."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from research_agent.errors import SettingsError

if TYPE_CHECKING:
    from citations.meaning.deberta import Deberta

DEFAULT_NAME = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


def require_extra() -> None:
    if not all(map(find_spec, ("numpy", "safetensors", "tokenizers", "huggingface_hub"))):
        raise SettingsError('--check nli needs the extra nli. In the clone, run: pip install ".[nli]"')


@cache
def load_model(name_or_folder: str) -> "Deberta":
    from citations.meaning.deberta import FILES, Deberta

    folder = Path(name_or_folder).expanduser()
    try:
        return Deberta(folder if folder.is_dir() else _downloaded(name_or_folder, FILES))
    except Exception as error:  # The hub, the tokenizer and the weights each fail in their own way.
        raise SettingsError(
            f"Could not load the model {name_or_folder} ({type(error).__name__}). Check your network connection, "
            f"or set RESEARCH_AGENT_NLI_MODEL to a folder with {', '.join(FILES)}."
        ) from error


def _downloaded(name: str, files: tuple[str, ...]) -> Path:
    """Once the files are here, the network is never touched."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = [
        cached if isinstance(cached := try_to_load_from_cache(name, file), str) else hf_hub_download(name, file)
        for file in files
    ]
    return Path(paths[0]).parent
