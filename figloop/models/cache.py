"""The disk cache of model replies. Its key is everything that changes a reply, and never an API key."""

import hashlib
import json
import os
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from autogen_core.models import CreateResult
from platformdirs import user_cache_path

from figloop.models.call_extras import CallExtras, extras_of, with_extras

_FORMAT = 1


class _Stored(CreateResult):
    call_extras: Sequence[CallExtras | None] = ()


class ReplyCache:
    def __init__(self, seed: int, question: Mapping[str, object]) -> None:
        key = hashlib.sha256(json.dumps(question, sort_keys=True, default=str).encode()).hexdigest()
        root = Path(os.environ.get("FIGLOOP_CACHE_DIR") or user_cache_path("figloop"))
        self._file = root / f"replies-{_FORMAT}" / str(seed) / f"{key}.json"

    def get(self) -> CreateResult | None:
        try:
            stored = _Stored.model_validate_json(self._file.read_bytes())
            return with_extras(CreateResult(**dict(stored) | {"cached": True}), stored.call_extras)
        except (OSError, ValueError):
            return None

    def put(self, reply: CreateResult) -> None:
        """A cache that cannot be written costs a later call, and is no reason to lose this one."""
        temporary = self._file.with_suffix(f".{uuid.uuid4().hex}.part")
        with suppress(OSError, ValueError):
            extras = [] if isinstance(reply.content, str) else [extras_of(call) for call in reply.content]
            content = _Stored(**dict(reply), call_extras=extras).model_dump_json()
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            temporary.write_text(content, encoding="utf-8")
            temporary.replace(self._file)
