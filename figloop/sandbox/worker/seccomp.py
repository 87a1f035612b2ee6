"""A seccomp filter for what Landlock leaves open: sockets, file metadata, other processes, the kernel itself."""

from __future__ import annotations

import ctypes
import errno
import os
import platform
import struct

from .kernel import prctl

# System call numbers as (x86-64, arm64); None where the call does not exist.
_DENIED = {
    "socket": (41, 198), "connect": (42, 203), "bind": (49, 200),
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "pidfd_send_signal": (424, 424), "pidfd_getfd": (438, 438), "process_madvise": (440, 440),
    "setpriority": (141, 140), "ioprio_set": (251, 30),
    "setsid": (112, 157), "setpgid": (109, 154),  # A child must stay in the group that is killed.
    "mount": (165, 40), "umount2": (166, 39), "unshare": (272, 97), "setns": (308, 268),
    "chroot": (161, 51), "pivot_root": (155, 41), "open_by_handle_at": (304, 265),
    "bpf": (321, 280), "perf_event_open": (298, 241), "userfaultfd": (323, 282), "syslog": (103, 116),
    "io_uring_setup": (425, 425), "inotify_add_watch": (254, 27), "fanotify_init": (300, 262),
    "keyctl": (250, 219), "add_key": (248, 217), "request_key": (249, 218),
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "memfd_create": (319, 279),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "mq_open": (240, 180), "mq_unlink": (241, 181), "truncate": (76, 45), "fallocate": (285, 47),
}  # fmt: skip
_METADATA = {
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
}  # fmt: skip
_TAKE_A_PID = {
    "prlimit64": (302, 261), "sched_setaffinity": (203, 122), "sched_setscheduler": (144, 119),
    "sched_setparam": (142, 118), "sched_setattr": (314, 274),
}  # fmt: skip
_SIGNALS = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
}  # fmt: skip
_SOCKETPAIR, _IOCTL, _FCNTL, _CLONE = (53, 199), (16, 29), (72, 25), (56, 220)
_CLONE3 = 435
_NEWEST_KNOWN = 450

# Per machine: its column in the tables above, and the kernel's name for it.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_STREAM_SOCKETS = [1, 1 | 0x80000, 1 | 0x800, 1 | 0x80800]  # A datagram pair could write to any socket file.
_SET_OWNER_FCNTLS = [8, 15]  # They aim SIGIO at another process.
_HARMFUL_IOCTLS = [0x5412, 0x8901, 0x8902, 0x40086602, 0x401C5820]  # Fake keys, aim SIGIO, change file flags.
_NEW_NAMESPACES_OR_PARENT = 0x7E028000

_LOAD, _IF_EQUAL, _IF_GREATER, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x25, 0x45, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_DENY = _FAIL_WITH | errno.EPERM
_SET_SECCOMP, _FILTER_MODE = 22, 2


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, if_true, if_false, value)


def _answer(test: int, value: int, action: int) -> list[bytes]:
    return [_step(test, value, 0, 1), _step(_RETURN, action)]


def _by_argument(
    number: int, position: int, values: list[int], *, match: int, otherwise: int, test: int = _IF_EQUAL
) -> list[bytes]:
    body = [_step(_LOAD, 16 + 8 * position)]
    for value in values:
        body += _answer(test, value, match)
    body.append(_step(_RETURN, otherwise))
    return [_step(_IF_EQUAL, number, 0, len(body)), *body]


def restrict(*, signals_are_scoped: bool, ignore_metadata_changes: bool) -> None:
    column, architecture = MACHINES[platform.machine()]
    steps = [_step(_LOAD, 4), _step(_IF_EQUAL, architecture, 1, 0), _step(_RETURN, _DENY), _step(_LOAD, 0)]
    # "Not implemented" makes the C library fall back to an older call, which this filter can inspect.
    steps += _answer(_IF_GREATER, _NEWEST_KNOWN, _FAIL_WITH | errno.ENOSYS)
    steps += _answer(_IF_EQUAL, _CLONE3, _FAIL_WITH | errno.ENOSYS)
    for numbers in _DENIED.values():
        steps += _answer(_IF_EQUAL, numbers[column], _DENY)
    for maybe_numbers in _METADATA.values():
        number = maybe_numbers[column]
        if number is not None:
            steps += _answer(_IF_EQUAL, number, _FAIL_WITH if ignore_metadata_changes else _DENY)
    for numbers in {**_TAKE_A_PID, **({} if signals_are_scoped else _SIGNALS)}.values():
        steps += _by_argument(numbers[column], 0, [0, os.getpid()], match=_ALLOW, otherwise=_DENY)
    steps += _by_argument(_SOCKETPAIR[column], 1, _STREAM_SOCKETS, match=_ALLOW, otherwise=_DENY)
    steps += _by_argument(_FCNTL[column], 1, _SET_OWNER_FCNTLS, match=_DENY, otherwise=_ALLOW)
    steps += _by_argument(_IOCTL[column], 1, _HARMFUL_IOCTLS, match=_DENY, otherwise=_ALLOW)
    steps += _by_argument(
        _CLONE[column], 0, [_NEW_NAMESPACES_OR_PARENT], match=_DENY, otherwise=_ALLOW, test=_IF_ANY_BIT
    )
    steps.append(_step(_RETURN, _ALLOW))
    program = ctypes.create_string_buffer(b"".join(steps))
    prctl(_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(steps), ctypes.addressof(program)))
