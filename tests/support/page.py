"""The page's Python, driven as its script would drive it, with no browser."""

import json
from html.parser import HTMLParser

from sheetfit.hosts.page.session import Session

_VOID = {"input"}


class Markup(HTMLParser):
    """Each element as a dictionary of its attributes, with its `tag` and its `text`."""

    def __init__(self, markup):
        super().__init__()
        self.elements, self._open, self.text = [], [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        parent = self._open[-1] if self._open else {}
        self.elements.append(dict(attributes, tag=tag, text="", parent=parent))
        if tag not in _VOID:
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        self.text += data
        for element in self._open:
            element["text"] += data

    def having(self, attribute):
        return [each for each in self.elements if attribute in each]

    def of_class(self, name):
        return [each["text"] for each in self.having("class") if name in each["class"].split()]

    def fields(self):
        """What a browser would submit."""
        fields = {}
        for each in self.elements:
            if each["tag"] == "option" and "selected" in each:
                fields[each["parent"]["name"]] = [each["value"]]
            elif each["tag"] == "textarea":
                fields[each["name"]] = [each["text"]]
            elif each["tag"] == "input" and (
                each["type"] not in ("checkbox", "radio") or "checked" in each
            ):
                fields.setdefault(each["name"], []).append(each["value"])
        return fields


class Visit:
    def __init__(self, files, *actions):
        """`files` are paths, or a mapping of names to contents."""
        self._files, self._parts, self.fields = [], {}, {}
        self._session = Session(lambda number: self._files[number][1], self._take, self._keep)
        self.add(files, *actions)

    def add(self, files, *actions):
        named = files if isinstance(files, dict) else {p.name: p.read_bytes() for p in files}
        self._files += [(n, c.encode() if isinstance(c, str) else c) for n, c in named.items()]
        self._ask([*actions, ("files", "")])

    def set(self, name, *values):
        self.fields[name] = list(values)
        self._ask([(name, "".join(values[:1]))])

    def press(self, label):
        (button,) = (each for each in self.result.having("name") if each["text"] == label)
        self._ask([(button["name"], button["value"])])

    def save(self, ending):
        self._ask([], ending)
        return self._saved

    def chosen(self, role):
        """The names of the columns that have this role."""
        name, lanes = f"role.{role}", self.fields.get(f"role.{role}", [])
        return [
            (each if each["tag"] == "option" else each["parent"])["text"]
            for each in self.controls.having("value")
            if name in (each.get("name"), each["parent"].get("name"))
            if each["value"] and each["value"] in lanes
        ]

    @property
    def analysis(self):
        return self.fields["analysis"][0]

    @property
    def refusal(self):
        return "".join(self.result.of_class("refusal"))

    @property
    def formula(self):
        return self.result.having("data-text")[0]["data-text"]

    def _ask(self, actions, save=None):
        uploads = [
            {"id": n, "name": name, "size": len(c)} for n, (name, c) in enumerate(self._files)
        ]
        fields = [(name, value) for name, values in self.fields.items() for value in values]
        request = {"uploads": uploads, "fields": fields, "actions": actions, "save": save}
        self._session.answer(json.dumps(request))
        self.controls, self.data, self.result = (
            Markup(self._parts[part]) for part in ("controls", "data", "result")
        )
        self.plots = self._parts.get("plots")
        self.fields = self.controls.fields() | self.result.fields()

    def _take(self, reply):
        self._parts |= json.loads(reply)

    def _keep(self, name, content):
        self._saved = name, content
