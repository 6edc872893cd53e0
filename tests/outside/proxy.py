"""A proxy on loopback whose line can be cut."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Relay(socketserver.BaseRequestHandler):
    """While its server's `fault` is "mute", answers are lost. While it is "cut", a long one breaks off."""

    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            threading.Thread(target=self.forward, args=[far], daemon=True).start()
            while answer := far.recv(1 << 20):
                if self.server.fault == "cut" and len(answer) > self.server.longest:
                    self.request.sendall(answer[: self.server.longest])
                    self.server.cuts += 1
                    break
                if self.server.fault != "mute":
                    self.request.sendall(answer)

    def forward(self, far):
        with suppress(OSError):
            while question := self.request.recv(1 << 16):
                far.sendall(question)
            far.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxy(target):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads, server.block_on_close = True, False
        server.target, server.fault, server.longest, server.cuts = target, None, 0, 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
