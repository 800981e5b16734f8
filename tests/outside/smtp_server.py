"""A real SMTP server, aiosmtpd, whose mail is read by Python's own parser."""

import email
import email.policy
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from programs import free_port, wait_until


class Mailbox:
    def __init__(self):
        self.port = free_port()
        self.envelopes = []
        self.sessions = []
        self.refusals: dict[str, str] = {}

    async def handle_RCPT(self, _server, _session, envelope, address, _options) -> str:
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, session, envelope) -> str:
        self.sessions.append(session)
        self.envelopes.append(envelope)
        return "250 OK"

    def message(self, index: int):
        wait_until(lambda: len(self.envelopes) > index, "the mail arrives")
        return email.message_from_bytes(self.envelopes[index].original_content, policy=email.policy.default)


@contextmanager
def smtp_server(**options):
    mailbox = Mailbox()
    controller = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port, ready_timeout=60, **options)
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()
