"""Holds a local model's output to a JSON schema, by masking each token that would break it."""

from functools import cache
from typing import Any

import llguidance
import llguidance.hf
import llguidance.numpy
import numpy as np
import torch

from figloop.errors import InputError


@cache
def _vocabulary(tokenizer: Any) -> Any:
    return llguidance.hf.from_tokenizer(tokenizer)


class SchemaConstraint:
    """A logits processor for `generate`."""

    def __init__(self, tokenizer: Any, schema: dict[str, Any]) -> None:
        vocabulary = _vocabulary(tokenizer)
        # Given a free hand with white space, a small model may write nothing else.
        spacing = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        self._matcher = llguidance.LLMatcher(vocabulary, llguidance.LLMatcher.grammar_from_json_schema(schema, spacing))
        if self._matcher.is_error():
            raise InputError(f"The schema cannot be enforced: {self._matcher.get_error()}")
        self._mask = llguidance.numpy.allocate_token_bitmask(1, vocabulary.vocab_size)
        self._started = False

    def __call__(self, tokens: Any, scores: Any) -> Any:
        if self._started:
            self._matcher.consume_token(int(tokens[0, -1]))
        self._started = True
        llguidance.numpy.fill_next_token_bitmask(self._matcher, self._mask)
        bits = np.unpackbits(self._mask.view(np.uint8), bitorder="little")[: scores.shape[1]]
        allowed = np.pad(bits, (0, scores.shape[1] - len(bits))).astype(bool)
        return scores.masked_fill(~torch.from_numpy(allowed).to(scores.device), float("-inf"))
