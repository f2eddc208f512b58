import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller

from tests.support.services import free_port


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link(self):
        """In the latest mail."""
        return re.search(r"https?://\S+", self[-1].get_content())[0]


@pytest.fixture
def mailbox():
    """An SMTP server on loopback, at `url`."""
    box, port = Mailbox(), free_port()
    box.url = f"smtp://127.0.0.1:{port}"
    server = Controller(box, hostname="127.0.0.1", port=port, ready_timeout=30)
    server.start()
    yield box
    server.stop()
