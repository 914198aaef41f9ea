"""An organizer at the admin: presses a step's button, or edits a page's form as a browser would."""

from html import unescape
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard.admin.links import page_of
from submissions.queue import worker
from tests.cast import client_of, zipped


def zip_of(members, name="gold.zip"):
    return SimpleUploadedFile(name, zipped(members))


def text_of(response):
    return unescape(response.content.decode())


def last_act(task):
    return task.audit_entries.first()


class Desk:
    def __init__(self, user):
        self.client = client_of(user)

    def read(self, where, slug="change"):
        response = self.client.get(where if isinstance(where, str) else page_of(where, slug))
        assert response.status_code == 200
        return text_of(response)

    def post(self, row, step, /, **data):
        return self.client.post(page_of(row, step), data)

    def do(self, row, step, /, **data):
        """The text of the page that the step leads to."""
        response = self.post(row, step, **data)
        if response.status_code == 302:
            # A change of data is a job's work.
            if "/data-change/" in response.url:
                worker.drain()
            return self.read(response.url)
        assert response.status_code == 200
        assert "form" not in response.context, response.context["form"].errors
        return text_of(response)

    def refused(self, row, step, /, **data):
        """The errors that the step's form comes back with."""
        response = self.post(row, step, **data)
        assert response.status_code == 200
        errors = response.context["form"].errors
        assert errors
        assert all(message in text_of(response) for messages in errors.values() for message in messages)
        return "\n".join(f"{field}: {message}" for field, messages in errors.items() for message in messages)

    def open(self, row, step="change"):
        return Tab(self.client, page_of(row, step))

    def edit(self, row, /, **changes):
        """Save the row's page with these changes, and go ahead if it asks."""
        tab = self.open(row)
        response = tab.send(**changes)
        if response.status_code == 200 and response.context["guard"].effects:
            response = tab.go_ahead()
        row.refresh_from_db()
        return response


class Tab:
    """A page as it was when it was opened. A form that comes back takes its place."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self._show(client.get(url))

    def _show(self, response):
        if response.status_code == 200:
            parser = _Fields()
            parser.feed(response.content.decode())
            self.values, self.text = parser.values, text_of(response)
            self.guard = response.context.get("guard") if response.context else None
        return response

    def send(self, /, **changes):
        """None unticks a box. Two underscores in a name stand for a hyphen."""
        data = self.values | {name.replace("__", "-"): value for name, value in changes.items()}
        return self._show(self.client.post(self.url, {k: v for k, v in data.items() if v is not None}))

    def go_ahead(self, /, **changes):
        assert self.guard.effects
        return self.send(confirmed=self.guard.consent, **changes)


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.open = {}, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        # A second snapshot belongs to another form of the page.
        if tag == "input" and (
            "disabled" in attrs or (attrs.get("name") == "seen" and "seen" in self.values)
        ):
            return
        if tag == "input" and (attrs["type"] not in ("checkbox", "radio", "file") or "checked" in attrs):
            default = "on" if attrs["type"] == "checkbox" else ""
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", default))
        elif tag in ("select", "textarea"):
            self.open = attrs["name"]
        elif tag == "option" and "selected" in attrs:
            self.values[self.open] = attrs["value"]

    def handle_data(self, data):
        if self.open and self.lasttag == "textarea":
            self.values[self.open] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None
