"""The disk cache of model replies. Its key is everything that changes a reply, and never an API key."""

import hashlib
import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from autogen_core.models import CreateResult

from figloop.configs.cache_folder import cache_folder
from figloop.models.call_extras import CallExtras, extras_of, with_extras

_FORMAT = 1


class _Stored(CreateResult):
    call_extras: Sequence[CallExtras | None] = ()


class Store(Protocol):
    def get(self, key: str, default: Any = None) -> Any: ...

    def set(self, key: str, value: Any) -> None: ...


class JsonFolder:
    """A file for each key. It is JSON, since a model's code may be able to write where it lies."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def _file(self, key: str) -> Path:
        return self._path / f"{key}.json"

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return json.loads(self._file(key).read_bytes())
        except (OSError, ValueError, RecursionError):
            return default

    def set(self, key: str, value: Any) -> None:
        content, temporary = json.dumps(value), self._file(key).with_suffix(f".{uuid.uuid4().hex}.part")
        self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
        temporary.write_text(content, encoding="utf-8")
        temporary.replace(self._file(key))


def default_store(seed: int) -> Store:
    return JsonFolder(cache_folder() / f"replies-{_FORMAT}" / str(seed))


class ReplyCache:
    def __init__(self, store: Store, question: Mapping[str, object]) -> None:
        self._store = store
        self._key = hashlib.sha256(json.dumps(question, sort_keys=True, default=str).encode()).hexdigest()

    def get(self) -> CreateResult | None:
        try:
            stored = _Stored.model_validate(self._store.get(self._key, None))
            return with_extras(CreateResult(**dict(stored) | {"cached": True}), stored.call_extras)
        except ValueError:
            return None

    def put(self, reply: CreateResult) -> None:
        """A cache that cannot be written costs a later call, and is no reason to lose this one."""
        with suppress(OSError, ValueError):
            extras = [] if isinstance(reply.content, str) else [extras_of(call) for call in reply.content]
            self._store.set(self._key, _Stored(**dict(reply), call_extras=extras).model_dump(mode="json"))
