"""Telling an LMS which homework a link is for."""

import secrets
from datetime import datetime
from typing import Any, NamedTuple

from grader.integrations.lti import names
from grader.integrations.lti.keys import signed
from grader.integrations.lti.launch import Choosing
from grader.integrations.lti.registration import Registration

LINK = "ltiResourceLink"
SECONDS = 1800  # for making up one's mind


class Offer(NamedTuple):
    title: str
    tag: str  # which comes back with each launch, and marks its column
    points: float
    due: datetime | None

    @property
    def column(self) -> dict[str, Any]:
        return {"label": self.title, "scoreMaximum": self.points, "resourceId": self.tag}


def reply(offer: Offer, asked: Choosing, deployment: str, lms: Registration, site_url: str, pem: str) -> str:
    """The value of the field `JWT`, which the browser posts to the LMS."""
    item: dict[str, Any] = {
        "type": LINK,
        "title": offer.title,
        "url": f"{site_url}/lti/launch",
        "custom": {"homework": offer.tag, **names.VARIABLES},
    }
    if "window" in asked.accept_presentation_document_targets:
        item["window"] = {"targetName": "_blank"}
    if asked.accept_lineitem is not False:
        item["lineItem"] = offer.column
    if offer.due:
        item["submission"] = {"endDateTime": offer.due.isoformat()}
    claims = {
        "iss": lms.client_id,
        "aud": lms.issuer,
        "nonce": secrets.token_hex(16),
        f"{names.CLAIM}deployment_id": deployment,
        f"{names.CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{names.CLAIM}version": names.VERSION,
        f"{names.DEEP_LINKING}content_items": [item],
    }
    if asked.data is not None:
        claims[f"{names.DEEP_LINKING}data"] = asked.data
    return signed(claims, pem, SECONDS)
