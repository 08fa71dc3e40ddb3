"""Reading the HTML that the reports write."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree


class Page(HTMLParser):
    """A page's tags, its texts, its tables' rows, and the text in each figure by its `alt`."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.rows, self.figures = [], [], [], {}
        self._row = []
        self.feed(html)

    @classmethod
    def at(cls, path):
        page = cls(path.read_text(encoding="utf-8"))
        assert not {"script", "link", "a"} & {tag for tag, _ in page.tags}
        return page

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, found := dict(attributes)))
        if tag == "tr":
            self._row = []
        if "src" in found:
            svg = base64.b64decode(found["src"].removeprefix("data:image/svg+xml;base64,"))
            self.figures[found["alt"]] = " ".join(ElementTree.fromstring(svg).itertext())

    def handle_endtag(self, tag):
        if tag == "tr":
            self.rows.append(list(self._row))

    def handle_data(self, text):
        self.texts.append(text)
        self._row.append(text)
