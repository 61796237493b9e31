"""A page's form, sent back as a browser would send it."""

from html.parser import HTMLParser


class Form(HTMLParser):
    """The first form in the page's content that is posted. `values` maps each name to a list."""

    def __init__(self, client, url, response=None):
        super().__init__()
        self.client, self.url, self.forms = client, url, []
        self.response = response or client.get(url)
        self._values = self._select = self._textarea = None
        self.feed(self.response.text)
        self.values = self.forms[0] if self.forms else {}

    def __getitem__(self, name):
        return self.values[name][0]

    def submit(self, changes=(), **options):
        """A value of None leaves the field out, as for a box that is not ticked."""
        values = {k: v for k, v in (self.values | dict(changes)).items() if v is not None}
        return self.client.post(self.url, values, **options)

    def after(self, response):
        """The form on the page that a submission was answered with."""
        return Form(self.client, self.url, response)

    def handle_starttag(self, tag, pairs):
        attrs = dict(pairs)
        name = attrs.get("name")
        if tag == "form" and attrs.get("method") == "post" and "logout" not in str(attrs):
            self.forms.append(values := {})
            self._values = values
        elif self._values is None or "disabled" in attrs or "__prefix__" in (name or ""):
            return
        elif tag == "input" and name and attrs.get("type") not in ("submit", "file"):
            is_box = attrs.get("type") in ("checkbox", "radio")
            if not is_box or "checked" in attrs:
                self._values.setdefault(name, []).append(attrs.get("value", "on" if is_box else ""))
        elif tag == "textarea":
            self._textarea, self._values[name] = name, [""]
        elif tag == "select":
            self._select = name, "multiple" in attrs
        elif tag == "option" and self._select:
            name, is_multiple = self._select
            if is_multiple and "selected" in attrs:
                self._values.setdefault(name, []).append(attrs["value"])
            elif not is_multiple and ("selected" in attrs or name not in self._values):
                self._values[name] = [attrs["value"]]

    def handle_data(self, data):
        if self._textarea:
            self._values[self._textarea] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self._select = None if tag == "select" else self._select
        self._textarea = None
        if tag == "form":
            self._values = None
