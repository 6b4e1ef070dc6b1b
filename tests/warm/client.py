"""Stands in for `python`: has the server run this command, and exits as that does."""

# Every import here delays every command.
import marshal
import os
import resource
import socket
import sys

INHERITED_LIMITS = (resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE, resource.RLIMIT_AS)

address, *arguments = sys.argv[1:]
listed = (f"/proc/self/fd/{name}" for name in os.listdir("/proc/self/fd"))  # noqa: PTH208
files = [int(path.rpartition("/")[2]) for path in listed if os.path.lexists(path)]
request = {
    "arguments": arguments,
    "files": files,
    "folder": os.getcwd(),  # noqa: PTH109
    "environment": dict(os.environ),
    "group": os.getpgrp(),
    "limits": {kind: resource.getrlimit(kind) for kind in INHERITED_LIMITS},
}
with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as server:
    server.connect(address)
    socket.send_fds(server, [marshal.dumps(request)], files)
    for file in files:  # or the other end of a pipe would not see the command close it
        os.close(file)
    status = int(server.recv(16))
if status < 0:
    os.kill(os.getpid(), -status)
os._exit(status if status >= 0 else 128 - status)
