"""The desk as its keeper uses it: by its links and buttons, without a browser."""

import subprocess
import sys
from contextlib import contextmanager

import lxml.html
from support.site import environment
from werkzeug.datastructures import MultiDict
from werkzeug.test import Client

from eventspider.desk.app import create_app
from eventspider.desk.guard import Guard


class Keeper:
    def __init__(self, desk):
        guard = Guard(create_app(desk))
        self.desk, self.client, self.root = desk, Client(guard), f"/{guard.token}/"
        self.path = self.page = None

    def get(self, path, **arguments):
        address = path if path.startswith("/") else self.root + path
        return self.client.get(address, query_string=arguments or None, headers={"Accept": "text/html"})

    def post(self, path, **form):
        return self.client.post(self.root + path, data=form)

    def open(self, path, **arguments):
        response = self.get(path, **arguments)
        assert response.status_code == 200, response.text
        self.path, self.page = response.request.full_path.rstrip("?"), lxml.html.fromstring(response.text)
        return self

    def follow(self, text):
        return self.open(self._labelled("a", text).get("href"))

    def press(self, label, **typed):
        """Sends the button's form, and goes where the script would. Gives the response."""
        button = self._labelled("button", label)
        form = next(button.iterancestors("form"))
        values = MultiDict([pair for pair in form.form_values() if pair[0] not in typed])
        values.update(MultiDict(typed))
        response = self.client.post(button.get("formaction") or form.action, data=values)
        if response.status_code == 200:
            self.open(response.headers.get("Location", self.path))
        return response

    def texts(self, path="//main"):
        return [" ".join(element.text_content().split()) for element in self.page.xpath(path)]

    @property
    def text(self):
        return self.texts()[0]

    def _labelled(self, tag, label):
        found = [element for element in self.page.iter(tag) if (element.text or "").strip() == label]
        assert found, f"no {label!r} in: {self.text}"
        return found[0]


@contextmanager
def running_desk(store, *arguments):
    """`eventspider review` in a process of its own. Gives the address that it prints."""
    command = [sys.executable, "-m", "eventspider", "review", "--no-browser", "--store", str(store), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment()) as process:
        try:
            yield next(line.strip() for line in process.stdout if line.strip().startswith("http://"))
        finally:
            process.terminate()


def listing(store):
    """What is listed, without the times and numbers that rise with every change."""
    return sorted((one.id, one.title, one.start, one.place_name or "", one.status) for one in store.events())


def titles(store):
    return sorted(event.title for event in store.events())
