"""Handing mail to a server, over a verified TLS connection and at a pace that it will take."""

import re
import smtplib
import ssl
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from email.message import EmailMessage
from typing import NamedTuple
from urllib.parse import urlsplit

from grader.errors import GraderError, quote

WAITS = (2.0, 15.0, 60.0)  # seconds before each further try
_TIMEOUT = 60
_TLS_PORT, _STARTTLS_PORT = 465, 587
_OF_THE_SENDER = re.compile(r"\b5\.(4\.5|7\.\d+)\b")  # a quota that is used up, or a policy
_NO_PASSWORDS = (
    "Gmail needs an app password. If the server takes no passwords, as Microsoft 365 may not, give an OAuth token in "
    "GRADER_SMTP_TOKEN or GRADER_SMTP_TOKEN_COMMAND."
)


class Refused(GraderError):
    """One mail was not taken. Others may be."""


class Unavailable(Refused):
    """The server went on saying "not now", or hanging up."""


class SenderRefused(Refused):
    """For a reason that is not the recipient's, so the next mail is likely to fare the same."""


class Login(NamedTuple):
    user: str = ""
    password: str = ""
    token: Callable[[], str] | None = None  # asked at each connection, since a token may not outlast a run


class Server(NamedTuple):
    host: str
    port: int
    is_tls: bool  # from the start, and not by STARTTLS

    @staticmethod
    def at(text: str) -> "Server":
        with suppress(ValueError):
            url = urlsplit(text if "://" in text else f"smtp://{text}")
            if url.hostname and url.scheme in ("smtp", "smtps") and not (url.username or url.path.strip("/")):
                port = url.port or (_TLS_PORT if url.scheme == "smtps" else _STARTTLS_PORT)
                return Server(url.hostname, port, url.scheme == "smtps" or port == _TLS_PORT)
        raise GraderError("--server is written like smtp.example.org:587, or smtps://smtp.example.org:465 for TLS.")


class Mailer(AbstractContextManager["Mailer"]):
    def __init__(self, server: Server, login: Login, per_minute: float) -> None:
        self._server, self._login, self._gap = server, login, 60 / per_minute
        self._connection: smtplib.SMTP | None = None
        self._has_connected, self._next = False, 0.0

    def send(self, mail: EmailMessage) -> None:
        """Raises Refused for this mail alone, and GraderError for what would stop every one."""
        for wait in (0, *WAITS):
            time.sleep(max(wait, self._next - time.monotonic()))
            self._next = time.monotonic() + self._gap
            try:
                self._connection = self._connection or self._connected()
                self._connection.send_message(mail)
                return
            except smtplib.SMTPNotSupportedError:
                raise Refused("The server takes no address with letters outside ASCII.") from None
            except OSError as error:  # smtplib's are among them
                code, said = _reply(error)
                if code >= 500 and isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError):
                    is_the_senders = isinstance(error, smtplib.SMTPDataError) or _OF_THE_SENDER.search(said)
                    raise (SenderRefused if is_the_senders else Refused)(f"The server refused it: {said}") from None
                if code == 552:  # said at the start, of the size that was announced
                    raise Refused(f"The server refused it as too large: {said}") from None
                if code >= 500 or isinstance(error, ssl.SSLCertVerificationError) or not (code or self._has_connected):
                    raise GraderError(self._cause(error, said)) from None
                self._hang_up()
        raise Unavailable(f"The server did not take it in {len(WAITS) + 1} tries: {said}")

    def _connected(self) -> smtplib.SMTP:
        (host, port, is_tls), context = self._server, ssl.create_default_context()
        self._connection = connection = (
            smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT, context=context)
            if is_tls
            else smtplib.SMTP(host, port, timeout=_TIMEOUT)
        )
        try:
            if not is_tls:
                connection.starttls(context=context)
            if self._login.user:
                self._sign_in(connection)
        except smtplib.SMTPNotSupportedError as error:
            raise GraderError(f"{host}: {error} Check the port, and --user.") from None
        except UnicodeError:
            raise GraderError("The user and the password or token must be in ASCII.") from None
        self._has_connected = True
        return connection

    def _sign_in(self, connection: smtplib.SMTP) -> None:
        user, password, token = self._login
        connection.ehlo_or_helo_if_needed()
        offered = set(connection.esmtp_features.get("auth", "").upper().split())
        if token is None:
            if offered and not offered & {"PLAIN", "LOGIN", "CRAM-MD5"}:
                raise GraderError(f"{quote(self._server.host)} takes no password. {_NO_PASSWORDS}")
            connection.login(user, password)
        elif "XOAUTH2" in offered:
            offer = f"user={user}\1auth=Bearer {token()}\1\1"
            # A server that refuses it first sends the reason as a challenge, and expects an empty reply.
            connection.auth("XOAUTH2", lambda challenge=None: offer if challenge is None else "")
        else:
            raise GraderError(f"{quote(self._server.host)} takes no OAuth token. Use a password.")

    def _cause(self, error: OSError, said: str) -> str:
        host = quote(self._server.host)
        if isinstance(error, ssl.SSLCertVerificationError):
            remedy = "If it is from your institution's own authority, name that one's file in SSL_CERT_FILE."
            return f"The certificate of {host} cannot be verified: {error.verify_message}. {remedy}"
        if isinstance(error, smtplib.SMTPAuthenticationError):
            if self._login.token:
                return f"{host} did not accept the user and the token: {said} It may have expired, or lack the scope."
            return f"{host} did not accept the user and the password: {said} {_NO_PASSWORDS}"
        if isinstance(error, smtplib.SMTPSenderRefused):
            return f"{host} takes no mail from this sender: {said} Check --from and --user."
        return f"{host}, port {self._server.port}, cannot be used: {said} Check --server."

    def _hang_up(self) -> None:
        if connection := self._connection:
            self._connection = None
            with suppress(OSError):
                connection.quit()
            connection.close()

    def __exit__(self, *exception: object) -> None:
        self._hang_up()


def _reply(error: OSError) -> tuple[int, str]:
    """The server's code, or 0 if it gave none, and what was said."""
    code, text = getattr(error, "smtp_code", 0), getattr(error, "smtp_error", error.strerror or str(error))
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, text = next(iter(error.recipients.values()))
    words = " ".join((text.decode(errors="replace") if isinstance(text, bytes) else str(text)).split())
    return max(code, 0), f"{code if code > 0 else ''} {words[:200].rstrip('.')}.".strip()
