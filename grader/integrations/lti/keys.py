"""The tool's own keys, and those of each LMS."""

import hashlib
import secrets
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm
from msgspec import Struct

from grader.integrations.lti.calls import CallFailed, call

ALGORITHM = "RS256"
FETCH_SECONDS = 5.0  # someone is waiting
_KEEP, _REST = 3600, 5  # seconds: for keys, and between fetches that did not help


def new_key() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    encoding, format = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(encoding, format, serialization.NoEncryption()).decode()


def key_id(pem: str) -> str:
    return hashlib.sha256(pem.encode()).hexdigest()[:16]


@lru_cache(maxsize=8)  # loading one checks its primes, which is slow
def _loaded(pem: str) -> rsa.RSAPrivateKey:
    key = serialization.load_pem_private_key(pem.encode(), None)
    assert isinstance(key, rsa.RSAPrivateKey)
    return key


def public_set(pems: Iterable[str]) -> dict[str, Any]:
    keys = []
    for pem in pems:
        numbers = RSAAlgorithm.to_jwk(_loaded(pem).public_key(), as_dict=True)
        keys.append({name: numbers[name] for name in ("kty", "n", "e")})
        keys[-1] |= {"kid": key_id(pem), "alg": ALGORITHM, "use": "sig"}
    return {"keys": keys}


def signed(claims: dict[str, Any], pem: str, seconds: int) -> str:
    now = int(time.time())
    stamps = {"iat": now - 5, "exp": now + seconds, "jti": secrets.token_hex(16)}  # an LMS's clock may be behind
    return jwt.encode(claims | stamps, _loaded(pem), ALGORITHM, headers={"kid": key_id(pem)})


class _KeySet(Struct):
    keys: list[dict[str, Any]]


class PlatformKeys:
    """One LMS's. Threads can share this."""

    def __init__(self, url: str) -> None:
        self._url, self._lock = url, threading.Lock()
        self._keys: dict[str, rsa.RSAPublicKey] = {}
        self._stale_at = self._rests_until = 0.0
        self._fault = ""

    def named(self, id: str) -> rsa.RSAPublicKey | None:
        """Raises CallFailed. While the LMS is down, a key that it has published is still believed."""
        if id in self._keys and (time.monotonic() < self._stale_at or self._lock.locked()):
            return self._keys[id]
        with self._lock:
            is_wanted = id not in self._keys or time.monotonic() >= self._stale_at
            if is_wanted and time.monotonic() >= self._rests_until:
                self._fetch()
                if self._fault or id not in self._keys:
                    self._rests_until = time.monotonic() + _REST
            if id not in self._keys and self._fault:
                raise CallFailed(self._fault)
            return self._keys.get(id)

    def _fetch(self) -> None:
        try:
            listed = call("GET", self._url, {"Accept": "application/json"}, seconds=FETCH_SECONDS).read(_KeySet).keys
        except CallFailed as error:
            self._fault = str(error)
            return
        keys = {}
        for each in listed:
            with suppress(jwt.PyJWTError, ValueError, TypeError):  # a set may have keys of other kinds
                if isinstance(key := RSAAlgorithm.from_jwk(each), rsa.RSAPublicKey):
                    keys[str(each.get("kid", ""))] = key
        if len(keys) == 1:  # then a token need not name it
            (keys[""],) = keys.values()
        self._keys, self._stale_at, self._fault = keys, time.monotonic() + _KEEP, ""
