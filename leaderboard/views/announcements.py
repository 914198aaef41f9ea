"""An announcement's own page, and a task's Atom feed."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.syndication.views import Feed
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.models import Announcement, Task

FEED_ENTRIES = 50
# XML cannot hold these, and text pasted from a word processor can.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@require_safe
def announcement(request: HttpRequest, task: str, pk: int) -> HttpResponse:
    found = access.get_task(request.user, task)
    item = get_object_or_404(found.announcements.exclude(status=Announcement.Status.DRAFT), pk=pk)
    # Mail links here, so a withdrawn one says that much.
    context = {"task": found, "item": item if item.is_published else None}
    return render(request, "tasks/announcement.html", context, status=200 if item.is_published else 410)


@require_safe
def feed(request: HttpRequest, task: str) -> HttpResponse:
    return _News(settings.SITE_URL or request.build_absolute_uri("/").rstrip("/"))(request, task)


class _Atom(Atom1Feed):
    def add_item_elements(self, handler: Any, item: dict[str, Any]) -> None:
        super().add_item_elements(
            handler, item | {name: _xml(item[name]) for name in ("title", "description")}
        )

    def latest_post_date(self) -> datetime:
        """Django dates an empty feed by the clock, so it would seem new at every visit."""
        began: datetime = self.feed["began"]
        return super().latest_post_date() if self.items else began

    def item_attributes(self, item: dict[str, Any]) -> dict[str, str]:
        """Relative links in a text lead where they do on its page."""
        return {"xml:base": item["link"]}


class _News(Feed[Announcement, Task]):
    feed_type = _Atom
    language = "en"
    description_template = "tasks/feed_entry.html"

    def __init__(self, site: str) -> None:
        self.site = site

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Task:
        return access.get_task(request.user, *args)

    def title(self, task: Task) -> str:
        return _xml(f"{task.title}: news")

    def author_name(self, task: Task) -> str:
        return _xml(f"The organizers of {task.title}")

    def link(self, task: Task) -> str:
        return self.site + task.get_absolute_url()

    def feed_url(self, task: Task) -> str:
        return self.site + reverse("news-feed", args=[task.slug])

    def feed_extra_kwargs(self, obj: Task) -> dict[str, Any]:
        return {"began": obj.created_at}

    def items(self, task: Task) -> Iterable[Announcement]:
        return task.announcements.published()[:FEED_ENTRIES]

    def item_title(self, item: Announcement) -> str:
        """Django's own escapes it, and Atom's writer would do so again."""
        return item.title

    def item_link(self, item: Announcement) -> str:
        return self.site + item.get_absolute_url()

    def item_guid(self, item: Announcement) -> str:
        return item.uid.urn

    def item_pubdate(self, item: Announcement) -> datetime | None:
        return item.published_at

    def item_updateddate(self, item: Announcement) -> datetime | None:
        return item.revised_at or item.published_at


def _xml(text: str) -> str:
    return _NOT_XML.sub(" ", text)
