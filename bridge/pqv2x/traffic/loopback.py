"""Runs SUMO with its TraCI port on loopback only:  python3 loopback.py sumo ... --remote-port N

SUMO binds that port on every interface, asks for no key, and cannot be given an address. libsumo
cannot serve Veins, and Docker and Ubuntu deny network namespaces to ordinary users. So this program
opens the port itself, as descriptor 0, and has the kernel answer SUMO's `socket` and `bind` calls
with 0, unexecuted. Any user may set such a seccomp filter.

Should a call escape the filter, SUMO finds its port taken and stops. It never gets an open one.
"""

import ctypes
import os
import socket
import struct
import sys

_SOCKET_AND_BIND = {"x86_64": (41, 49), "aarch64": (198, 200)}  # Linux's system call numbers
# From linux/prctl.h, linux/filter.h and linux/seccomp.h.
_SET_SECCOMP, _FILTER_MODE, _SET_NO_NEW_PRIVS = 22, 2, 38
_LOAD, _SKIP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_EXECUTE, _ANSWER_ZERO = 0x7FFF0000, 0x00050000
_INSTRUCTION = struct.Struct("HBBI")


def _prctl(*arguments: int) -> None:
    words = map(ctypes.c_ulong, (*arguments, 0, 0, 0))
    if ctypes.CDLL(None, use_errno=True).prctl(*words):
        raise OSError(f"the kernel refuses a seccomp filter ({os.strerror(ctypes.get_errno())})")


def _answer_with_zero(call: int, *arguments: int) -> None:
    """From now on, this system call returns 0 at once if it begins with these arguments."""
    program = []
    for offset, value in zip((0, 16, 24), (call, *arguments), strict=False):  # in seccomp_data
        program += [(_LOAD, 0, 0, offset), (_SKIP_IF_EQUAL, 1, 0, value), (_RETURN, 0, 0, _EXECUTE)]
    program.append((_RETURN, 0, 0, _ANSWER_ZERO))
    code = ctypes.create_string_buffer(b"".join(_INSTRUCTION.pack(*each) for each in program))
    header = ctypes.create_string_buffer(struct.pack("HP", len(program), ctypes.addressof(code)))
    _prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(header))


def _run(command: list[str]) -> None:
    if sys.platform != "linux" or os.uname().machine not in _SOCKET_AND_BIND:
        raise OSError("that needs Linux on x86-64 or ARM64")
    socket_call, bind_call = _SOCKET_AND_BIND[os.uname().machine]
    port = int(command[command.index("--remote-port") + 1])
    with socket.create_server(("127.0.0.1", port)) as listener:
        os.dup2(listener.fileno(), 0)
    _prctl(_SET_NO_NEW_PRIVS, 1)
    _answer_with_zero(socket_call, socket.AF_INET, socket.SOCK_STREAM)
    _answer_with_zero(bind_call, 0)
    os.execvp(command[0], command)


if __name__ == "__main__":
    try:
        _run(sys.argv[1:])
    except OSError as error:
        sys.exit(f"Error: Cannot start {sys.argv[1]} with its port on loopback only: {error}.")
