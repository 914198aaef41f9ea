"""The preview of a Markdown field, for markdown.js."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from leaderboard.errors import TooLarge
from leaderboard.templatetags.site import markdown

# The web process renders it after every pause in typing.
MAX_CHARACTERS = 100_000


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    # As the form will store it.
    text = request.POST.get("text", "").strip()
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"A preview takes at most {MAX_CHARACTERS:,} characters.")
    return HttpResponse(markdown(text))
