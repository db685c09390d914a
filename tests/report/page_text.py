"""Reads a generated page without a browser."""

from html.parser import HTMLParser


class Page(HTMLParser):
    """`text` is what a reader could see, `tags` every element, and `data` each script by id."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.data, self._pieces, self._inside = [], {}, [], None
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._inside = self.tags[-1] if tag in ("script", "style") else None
        if tag in ("td", "th", "dd", "li", "p"):
            self._pieces.append(" ")

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._inside:
            self.data[self._inside[1].get("id")] = data
        else:
            self._pieces.append(data)

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


def read_page(path):
    return Page(path.read_text(encoding="utf-8"))
