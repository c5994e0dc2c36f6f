"""The site's key, which an LMS checks, and its seal on what a browser carries from one page to the next."""

import time
from typing import TypeVar

import jwt
import msgspec

from grader.integrations.lti.keys import key_id, new_key
from grader.integrations.lti.launch import BadLaunch
from grader.web.store.lms import Key, LmsStore

T = TypeVar("T")
_OVERLAP = 3600  # seconds for which a replaced key is still published


def own_key(store: LmsStore) -> str:
    with store.lock:
        current = [key.pem for key in store.keys.all().values() if not key.retired_at]
        return current[-1] if current else rotate_key(store)


def published_keys(store: LmsStore) -> list[str]:
    own_key(store)
    return [key.pem for key in store.keys.all().values() if not key.retired_at or _is_recent(key)]


def _is_recent(key: Key) -> bool:
    return time.time() < key.retired_at + _OVERLAP


def rotate_key(store: LmsStore) -> str:
    pem = new_key()
    with store.transaction():
        for id, key in store.keys.all().items():
            if not key.retired_at:
                store.keys.change(id, key, retired_at=time.time())
            elif not _is_recent(key):
                store.keys.remove(id)
        store.keys.put(key_id(pem), Key(pem))
    return pem


def sealed(store: LmsStore, record: msgspec.Struct, seconds: int) -> str:
    claims = {"aud": type(record).__name__, "exp": int(time.time()) + seconds, "it": msgspec.to_builtins(record)}
    return jwt.encode(claims, store.secret, "HS256")


def unsealed(store: LmsStore, text: str, kind: type[T]) -> T:
    """Raises BadLaunch."""
    try:
        return msgspec.convert(jwt.decode(text, store.secret, ["HS256"], audience=kind.__name__)["it"], kind)
    except jwt.ExpiredSignatureError:
        raise BadLaunch("This was left for too long.") from None
    except (jwt.PyJWTError, UnicodeError):
        raise BadLaunch("This did not start at this site.") from None
