"""Open edX's own LTI code as a server on loopback, with stand-ins for the rest of Open edX. Its people are made up.

Usage: open_edx.py PORT SITE_URL. It prints what the site's form for registering asks for.
"""

import html
import json
import sys
from types import SimpleNamespace
from unittest import mock

import django
from django.conf import settings

PORT, SITE = int(sys.argv[1]), sys.argv[2]
URL, COURSE = f"http://127.0.0.1:{PORT}", "course-v1:Example+NLP+2027"
PEOPLE = {
    "tess": ("Tess Teacher", "staff"),
    "zoe": ("Zoë Example", "student"),
    "bo": ("Bo Sample", "student"),
    "cy": ("Cy Specimen", "student"),
}
settings.configure(
    SECRET_KEY="for a test",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "edx.sqlite"}},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "config_models", "waffle", "lti_consumer"],
    MIDDLEWARE=["edx_django_utils.cache.middleware.RequestCacheMiddleware", f"{__name__}.as_anyone"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    LOGGING={
        "version": 1,
        "disable_existing_loggers": False,
        "handlers": {"stderr": {"class": "logging.StreamHandler"}},
        "root": {"handlers": ["stderr"]},
    },
    USAGE_ID_PATTERN=r"(?P<usage_id>[^/]+)",
    LMS_ROOT_URL=URL,
    STATIC_URL="/static/",
    PLATFORM_NAME="Open edX",
)
django.setup()

from django.core.management import call_command  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.http import HttpResponse, JsonResponse  # noqa: E402
from django.urls import include, path  # noqa: E402
from lti_consumer import api, models, utils  # noqa: E402
from lti_consumer.data import Lti1p3LaunchData  # noqa: E402
from lti_consumer.plugin import compat, views  # noqa: E402
from opaque_keys.edx.keys import UsageKey  # noqa: E402
from waitress import create_server  # noqa: E402

published = {}
block = mock.Mock(weight=100, display_name="Homework", start=None, due=None, lti_1p3_passport_id=None, context_id="")
block.set_user_module_score = lambda user, share, *_: published.update({user: share})
compat.load_enough_xblock = compat.load_block_as_user = lambda location: block
compat.get_user_from_external_user_id = str
compat.user_has_studio_write_access = compat.merge_course_forum_roles = lambda *_: True
compat.get_course_members = lambda course: {
    id: {"id": id, "name": name, "email": f"{id}@example.org", "roles": [role]} for id, (name, role) in PEOPLE.items()
}
compat.batch_get_or_create_externalids = lambda users: {id: SimpleNamespace(external_user_id=id) for id in PEOPLE}
views.get_user_model = mock.Mock()
views.get_lti_pii_sharing_state_for_course = lambda course: True
models.get_lti_nrps_context_membership_url = lambda id: utils.get_lti_nrps_context_membership_url(id) + "?limit=2"


def as_anyone(respond):
    return lambda request: setattr(request, "user", None) or respond(request)


def course_page(request, user):
    name, role = PEOPLE[user]
    data = Lti1p3LaunchData(user, role, config.config_id, str(config.location), context_id=COURSE, context_title="NLP")
    data.name, data.email = name, f"{user}@example.org"
    if "choose" in request.GET:
        address = api.get_lti_1p3_launch_start_url(data, deep_link_launch=True)
    else:
        address = api.get_lti_1p3_content_url(data)
    return HttpResponse(f'<iframe src="{html.escape(address)}" width="800" height="600"></iframe>')


urlpatterns = [
    path("api/", include("lti_consumer.plugin.urls")),
    path("as/<user>", course_page),
    path("gradebook", lambda request: JsonResponse(published)),
]
call_command("migrate", verbosity=0)
config = models.LtiConfiguration.objects.create(
    location=UsageKey.from_string("block-v1:Example+NLP+2027+type@lti_consumer+block@homework"),
    version="lti_1p3",
    config_store="CONFIG_ON_DB",
    lti_1p3_oidc_url=f"{SITE}/lti/login",
    lti_1p3_launch_url=f"{SITE}/lti/launch",
    lti_advantage_enable_nrps=True,
    lti_advantage_deep_linking_enabled=True,
    lti_advantage_deep_linking_launch_url=f"{SITE}/lti/choose",
    lti_advantage_ags_mode="declarative",
)
config.lti_1p3_passport.lti_1p3_tool_keyset_url = f"{SITE}/lti/jwks"
config.lti_1p3_passport.save()
server = create_server(get_wsgi_application(), listen=f"127.0.0.1:{PORT}")
fields = {
    "issuer": URL,
    "client_id": config.lti_1p3_client_id,
    "login_url": utils.get_lms_lti_launch_link(),
    "token_url": utils.get_lms_lti_access_token_link(config.passport_id),
    "keys_url": utils.get_lms_lti_keyset_link(config.passport_id),
    "deployments": "1",
}
print(json.dumps(fields), flush=True)
server.run()
