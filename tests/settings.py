"""The real settings on a scratch data folder. Set DATABASE_URL to run the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

# Job processes inherit the folder; each pytest-xdist process gets its own.
_owner = os.environ.get("PYTEST_XDIST_WORKER", "main")
if os.environ.get("COREFBOARD_TEST_OWNER") != _owner:
    os.environ["COREFBOARD_TEST_OWNER"] = _owner
    os.environ["COREFBOARD_DATA"] = tempfile.mkdtemp(prefix="corefboard-test-")
    atexit.register(shutil.rmtree, os.environ["COREFBOARD_DATA"], ignore_errors=True)
for _name in ("REDIS_URL", "EMAIL_URL", "COREFBOARD_URL", "COREFBOARD_S3_BUCKET"):
    os.environ.pop(_name, None)

from leaderboard.config.settings import *  # noqa: E402, F403
from leaderboard.config.settings import DATA_FOLDER, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in production: threads share it under real locks.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
