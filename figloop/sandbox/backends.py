"""The ways in which a job can be confined, and what each one guards."""

from dataclasses import dataclass
from typing import Literal

Guard = Literal["reading", "writing", "network", "processes"]
ESSENTIAL: frozenset[Guard] = frozenset({"reading", "writing", "network"})
"""What a model's code needs to be kept from."""


@dataclass(frozen=True)
class Backend:
    name: str
    guards: frozenset[Guard]
    module: str | None
    """In `worker/`. Its `apply(order, scratch)` confines the job's process, or raises OSError."""
    forks: bool
    """One warm worker serves every job. Otherwise each job gets a new process."""
    shortfall: str = ""
    """Why a stronger backend is not in use."""

    @property
    def is_a_sandbox(self) -> bool:
        return self.guards >= ESSENTIAL


LINUX = Backend("Landlock and seccomp", ESSENTIAL | {"processes"}, "linux_guards", forks=True)
# macOS's system libraries do not survive a fork.
NONO = Backend("nono", ESSENTIAL, "nono_guards", forks=False)
BASIC = Backend("none", frozenset(), None, forks=False)
