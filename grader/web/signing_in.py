"""The two ways of knowing who is there: a personal link, or the token of one run of `grader review`."""

import hashlib
import hmac
import secrets
from typing import Protocol
from urllib.parse import quote, unquote

from flask import Response, abort, g, request

from grader.classes.service import Role
from grader.classes.store.database import user
from grader.files import on_one_line
from grader.web.address import Address
from grader.web.store.accounts import SESSION_SECONDS, Account, Accounts


def _cookie_for(secret: object) -> str:
    """Cookies ignore ports, so each site's has a name of its own."""
    return f"grader_{hashlib.sha256(str(secret).encode()).hexdigest()[:8]}"


def is_same(offered: str, token: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), token.encode())


class SigningIn(Protocol):
    @property
    def accounts(self) -> Accounts | None: ...

    def account(self) -> Account:
        """Whose the request is. Refuses it if it is nobody's."""

    def token_of(self, account: Account) -> str:
        """What each of their forms must carry."""

    def remember(self, response: Response) -> None: ...


class ByLink:
    def __init__(self, accounts: Accounts, address: Address) -> None:
        self.accounts, self._address = accounts, address
        self._cookie = _cookie_for(accounts.path.resolve())

    def account(self) -> Account:
        account = self.accounts.with_session(request.cookies.get(self._cookie, ""))
        return account or abort(401, "You are not signed in. Open your own link, or the homework's link in your LMS.")

    def token_of(self, account: Account) -> str:
        return account.token

    def start_session(self, account: Account, seconds: int = SESSION_SECONDS) -> None:
        self.end_session()
        g.session = self.accounts.sign_in(account, seconds)

    def end_session(self) -> None:
        if session := request.cookies.get(self._cookie):
            self.accounts.sign_out(session)
            g.session = ""

    def remember(self, response: Response) -> None:
        if "session" in g:
            response.set_cookie(
                self._cookie,
                g.session,
                max_age=SESSION_SECONDS if g.session else 0,
                path=f"{self._address.prefix}/",
                secure=self._address.is_behind_a_proxy,
                httponly=True,
                samesite="Lax",
            )


class ByToken:
    """Everyone who has it is an instructor, under a name that they choose."""

    accounts = None

    def __init__(self, token: str) -> None:
        self._token, self._cookie = token, _cookie_for(token)

    def account(self) -> Account:
        offered = request.args.get("token") or request.cookies.get(self._cookie, "")
        if request.method != "POST" and not is_same(offered, self._token):  # a form is held to its own token
            abort(403, "This needs the token. Open the address that `grader review` printed when it started.")
        name = self.named(unquote(request.cookies.get("marker", ""))) or f"{user()}-{secrets.token_hex(2)}"
        return Account(0, name, Role.INSTRUCTOR)

    @staticmethod
    def named(text: str) -> str:
        return on_one_line(text)[:40]

    def token_of(self, account: Account) -> str:
        return self._token

    def remember(self, response: Response) -> None:
        if visit := g.get("visit"):
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="Lax")
            response.set_cookie("marker", quote(visit.account.name), httponly=True, samesite="Lax", max_age=10**7)
