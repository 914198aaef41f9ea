"""For running the site under another WSGI server than `corefboard serve`."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.config.settings")
application = get_wsgi_application()
