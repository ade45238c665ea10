"""A real SMTP server on loopback, which asks for a password and keeps what it gets."""

import socket
from email import message_from_bytes, policy
from urllib.parse import quote

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "s3cret/Pa55 word"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


class MailServer:
    def __init__(self):
        self.port, self.received = free_port(), []
        # Mailboxes that it does not take mail for.
        self.refused = set()

    def __enter__(self):
        self._controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="localhost",
            authenticator=self._check_password,
            auth_require_tls=False,
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def url(self, to="desk@example.org", password=PASSWORD):
        login = f"shluk:{quote(password, safe='')}"
        return f"mailto://{login}@127.0.0.1:{self.port}?from=shluk@example.org&to={to}"

    def mails_to(self, mailbox="desk@example.org"):
        return [mail for mailboxes, mail in self.received if mailbox in mailboxes]

    def _check_password(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        self.received.append((envelope.rcpt_tos, mail))
        return "250 OK"


def part_of(mail, kind):
    return mail.get_body([kind]).get_content()
