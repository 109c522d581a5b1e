"""The forward pass of a DeBERTa-v3 inference model in NumPy, which spares users a multi-gigabyte torch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

Array = NDArray[Any]

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MOST_TOKENS = 256
_WORDS = "deberta.embeddings.word_embeddings.weight"


class Inference(NamedTuple):
    entailment: float
    contradiction: float


class Deberta:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._labels = {name.lower(): int(number) for number, name in self._config["id2label"].items()}
        if self._config.get("model_type") != "deberta-v2" or not {"entailment", "contradiction"} <= self._labels.keys():
            raise ValueError("it is not a DeBERTa-v3 inference model")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        opened: Callable[..., Any] = safe_open
        file = opened(folder / "model.safetensors", "np")
        # Most of the file is the vocabulary, of which a sentence needs a few rows.
        self._words = file.get_slice(_WORDS)
        names = [name for name in file.keys() if name != _WORDS]  # noqa: SIM118
        self._weights = {name.removeprefix("deberta."): file.get_tensor(name).astype(np.float32) for name in names}
        positions = self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
        self._layers = [f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])]
        self._positions = {
            layer: [self._heads(f"{layer}.attention.self.{part}_proj", positions) for part in ("query", "key")]
            for layer in self._layers
        }

    def infer(self, premise: str, hypothesis: str) -> Inference:
        ids = self._tokenizer.encode((premise, hypothesis), padding=None, truncation=Truncation(MOST_TOKENS)).ids
        hidden = np.concatenate([self._words[n : n + 1] for n in ids]).astype(np.float32)
        hidden = self._norm("embeddings.LayerNorm", hidden)
        buckets = self._buckets(len(ids))
        for layer in self._layers:
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(layer, hidden, buckets))
            hidden = self._norm(f"{layer}.attention.output.LayerNorm", hidden + attended)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", hidden))
            hidden = self._norm(f"{layer}.output.LayerNorm", hidden + self._linear(f"{layer}.output.dense", widened))
        chances = _softmax(self._linear("classifier", _gelu(self._linear("pooler.dense", hidden[0]))))
        return Inference(float(chances[self._labels["entailment"]]), float(chances[self._labels["contradiction"]]))

    def _attend(self, layer: str, hidden: Array, buckets: Array) -> Array:
        """Content attends to content, content to relative position, and position to content."""
        query, key, value = (self._heads(f"{layer}.attention.self.{p}_proj", hidden) for p in ("query", "key", "value"))
        low, high = buckets.min(), buckets.max() + 1
        position_query, position_key = (part[:, low:high].transpose(0, 2, 1) for part in self._positions[layer])
        rows = np.arange(len(hidden))
        scores = query @ key.transpose(0, 2, 1)
        scores += (query @ position_key)[:, rows[:, None], buckets - low]
        scores += (key @ position_query)[:, rows[None, :], buckets - low]
        mixed: Array = _softmax(scores / (3 * query.shape[-1]) ** 0.5) @ value
        return mixed.transpose(1, 0, 2).reshape(hidden.shape)

    def _buckets(self, length: int) -> Array:
        """Each pair's relative position: exact when near, and on a log scale when far."""
        span = self._config["position_buckets"]
        middle, furthest = span // 2, self._config["max_position_embeddings"] - 1
        offsets = np.arange(length)[:, None] - np.arange(length)
        scaled = np.log(np.maximum(abs(offsets), middle) / middle) / np.log(furthest / middle) * (middle - 1)
        bucketed = np.where(abs(offsets) <= middle, offsets, (np.ceil(scaled) + middle) * np.sign(offsets))
        clipped: Array = np.clip(bucketed.astype(int) + span, 0, 2 * span - 1)
        return clipped

    def _heads(self, name: str, values: Array) -> Array:
        split = self._linear(name, values).reshape(len(values), self._config["num_attention_heads"], -1)
        return np.ascontiguousarray(split.transpose(1, 0, 2))

    def _linear(self, name: str, values: Array) -> Array:
        result: Array = values @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _norm(self, name: str, values: Array) -> Array:
        centred = values - values.mean(-1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        result: Array = centred / spread * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return result


def _gelu(values: Array) -> Array:
    result: Array = 0.5 * values * (1 + np.tanh(0.7978845608 * values * (1 + 0.044715 * values * values)))
    return result


def _softmax(values: Array) -> Array:
    powers = np.exp(values - values.max(-1, keepdims=True))
    result: Array = powers / powers.sum(-1, keepdims=True)
    return result
