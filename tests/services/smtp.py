"""A mail server on loopback that accepts, refuses or hangs, as a test tells it."""

import email
import email.policy
import socketserver
import threading
from email.message import EmailMessage
from typing import Self

HANG = "hang"


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Dialogue)
        self.port = self.server_address[1]
        # A reply such as "421 Busy", or HANG, by "greeting", by "message" or by a recipient's address.
        self.replies: dict[str, str] = {}
        self.received: list[EmailMessage] = []
        self.connections = 0

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def recipients(self) -> list[str]:
        return sorted(message["To"] for message in self.received)


class _Dialogue(socketserver.StreamRequestHandler):
    server: MailServer

    def handle(self) -> None:
        self.server.connections += 1
        self.answer("greeting", "220 Ready")
        for line in self.rfile:
            verb, _, rest = line.decode().strip().partition(" ")
            if verb.upper() == "DATA":
                self.answer("", "354 Go on")
                text = b"".join(each.removeprefix(b".") for each in iter(self.data_line, b".\r\n"))
                if "message" not in self.server.replies:
                    self.server.received.append(email.message_from_bytes(text, policy=email.policy.default))
                self.answer("message", "250 Taken")
            else:
                self.answer(
                    rest.partition("<")[2].rstrip(">"), "221 Bye" if verb.upper() == "QUIT" else "250 OK"
                )

    def data_line(self) -> bytes:
        return self.rfile.readline() or b".\r\n"

    def answer(self, key: str, usual: str) -> None:
        if (reply := self.server.replies.get(key, usual)) != HANG:
            self.wfile.write(f"{reply}\r\n".encode())
