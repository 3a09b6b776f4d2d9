"""Shut the current process in, for good. Linux only.

Landlock decides which files it can open. It says nothing of a file's permissions or, on older
kernels, of the network and other processes, so a seccomp filter lists the system calls allowed.
Both hold for root as well.
"""

import errno
import os
import platform
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from course_lib.files.locations import DATA

_SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /proc/self /proc/cpuinfo
    /proc/meminfo /proc/stat /sys/devices/system/cpu
"""
_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync flock sendfile umask
    brk mmap mremap munmap mprotect madvise msync mbind
    futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    bind listen accept accept4 getsockname getpeername getsockopt setsockopt shutdown
    sendto sendmsg recvfrom recvmsg
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times pause alarm
    setitimer getitimer getrusage getrlimit getrandom sysinfo uname
    getpid getppid gettid getpgid getpgrp getuid geteuid getgid getegid getgroups exit exit_group
"""
# Copying a file and starting a thread need these to report success. They do nothing.
_IGNORED_CALLS = "chmod fchmod fchmodat utimensat listxattr sched_setscheduler"
_CLONE_THREAD = 0x10000
_SOCKET_KIND = 0xF


def why_unavailable() -> str:
    """Why this system cannot confine a submission, or nothing if it can."""
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return "that needs Linux on a 64-bit Intel, AMD or Arm processor"
    import landlockpy
    import seccompy

    if not (landlockpy.supported() and seccompy.supported()):
        return "that needs Linux 5.13 or later, with Landlock and seccomp switched on"
    return ""


def confine(scratch: Path, hidden: Sequence[Path]) -> None:
    """Allow writing in ``scratch`` and reading Python's own files, apart from those ``hidden``."""
    if reason := why_unavailable():
        raise RuntimeError(f"The submission cannot be confined: {reason}.")
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise RuntimeError("A thread was started too early to be confined.")
    _restrict_files(scratch, hidden)
    _restrict_calls()


def _restrict_files(scratch: Path, hidden: Sequence[Path]) -> None:
    from landlockpy import AccessFS as Access
    from landlockpy import Ruleset, Scope

    change = Access.WRITE_FILE | Access.TRUNCATE
    arrange = Access.MAKE_REG | Access.MAKE_DIR | Access.MAKE_SOCK | Access.REFER
    remove = Access.REMOVE_FILE | Access.REMOVE_DIR
    read = Access.READ_FILE | Access.READ_DIR
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        rules.allow_path(scratch, read | change | arrange | remove)
        rules.allow_path(os.devnull, Access.READ_FILE | change)
        for root in _needed():
            if root.is_dir():
                rules.allow_path(root, Access.READ_DIR)  # Importing begins with a listing.
            for path in _without(root, hidden):
                rules.allow_path(path, Access.READ_FILE)
        rules.restrict()


def _needed() -> set[Path]:
    """The libraries and the course's data. Never all of `sys.path`, which can hold a checkout."""
    pythons = [Path(p, lib) for p in (sys.prefix, sys.base_prefix) for lib in ("lib", "lib64")]
    packages = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    course = [Path(__file__).parents[1], DATA]
    paths = [*map(Path, _SYSTEM_FILES.split()), *pythons, *packages, *course]
    return {path.resolve() for path in paths if os.access(path, os.R_OK)}


def _without(root: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Cover ``root`` except for what is hidden. Landlock can only allow, never forbid."""
    if root in hidden or root.is_symlink():
        return
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
        return
    for child in root.iterdir():
        yield from _without(child, hidden)


def _restrict_calls() -> None:
    import fcntl
    import termios

    from seccompy import Action, ArgCmp, CmpOp, Filter

    def bits(argument: int, mask: int, value: int) -> ArgCmp:
        return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)

    # "No such call" makes the C library try an older one, whose arguments a filter can see.
    calls = Filter(default=Action.ERRNO | errno.ENOSYS)
    for name in _CALLS.split():
        with suppress(ValueError):  # Arm lacks the oldest.
            calls.allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        with suppress(ValueError):  # Before Linux 6.2, Landlock let a reader empty a file.
            calls.errno(name, errno.EACCES, args=[bits(flags, 3 | os.O_TRUNC, os.O_TRUNC)])
            calls.errno(name, errno.EACCES, args=[bits(flags, 3, 3)])
            calls.allow(name)

    local_stream = [ArgCmp(0, CmpOp.EQ, socket.AF_UNIX), bits(1, _SOCKET_KIND, socket.SOCK_STREAM)]
    calls.allow("socket", args=local_stream)  # The kernel only listens: `connect` is not allowed.
    calls.allow("socketpair", args=local_stream)
    calls.allow("clone", args=[bits(0, _CLONE_THREAD, _CLONE_THREAD)])  # Threads, no processes.
    calls.allow("kill", args={0: os.getpid()})
    calls.allow("tgkill", args={0: os.getpid()})
    calls.allow("prlimit64", args={2: 0})  # Limits can be read, and not set.
    calls.allow("fcntl", args=[ArgCmp(1, CmpOp.LE, fcntl.F_SETLKW)])
    calls.allow("fcntl", args={1: fcntl.F_DUPFD_CLOEXEC})
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        calls.allow("ioctl", args={1: request})
    calls.errno("ioctl", errno.ENOTTY)
    calls.errno("socket", errno.EOPNOTSUPP, args={0: socket.AF_NETLINK})  # Or ZeroMQ aborts.
    for name in ("socket", "connect", "clone", "kill", "execve"):
        calls.errno(name, errno.EPERM)
    for name in _IGNORED_CALLS.split():
        with suppress(ValueError):
            calls.errno(name, 0)
    calls.load()
