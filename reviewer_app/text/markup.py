"""Answers that a web form saved as HTML, told apart from plain text that mentions a tag."""

import re
from html.parser import HTMLParser

from reviewer_app.text.normalise import normalise

_PARAGRAPHS = ("p", "ul", "ol", "table", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_LINES = ("div", "li", "tr")
_BLOCK = "|".join((*_PARAGRAPHS, *_LINES, "html", "body", "span"))
_OPENS = re.compile(rf"<(?:!doctype|!--|meta |(?:{_BLOCK})(?:\s[^<>]*=[^<>]*)?>)", re.IGNORECASE)
_CLOSES = re.compile(rf"</(?:{_BLOCK})>", re.IGNORECASE)
# A form's <br> touches the words or ends a line. Typed, it has a space before it, as any word has.
_LINE_BREAK = re.compile(r"[^\s\"'“‘(`]<br ?/?>|<br ?/?>(?:\n|<br|\w)", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"</(?:p|div)>\s*<(?:p|div)\b", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\n\xa0]+")


def plain_text(cell: str) -> str:
    """Return a cell normalised, and as plain text with its paragraphs if it is HTML."""
    text = normalise(cell)
    if "<" not in text or not _is_html(text):
        return text
    reader = _TextReader()
    reader.feed(text.replace("<![", "<! ["))  # Word writes <![if …]>, which trips the parser.
    reader.close()
    lines = (_SPACE.sub(" ", line).strip() for line in "".join(reader.pieces).split("\n"))
    return normalise(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))


def _is_html(text: str) -> bool:
    if _LINE_BREAK.search(text) or _PARAGRAPH_END.search(text):
        return True
    if opening := _OPENS.match(text):
        rest = text[opening.end() :]
        # “<p> is the tag for…” is typed; a form's last tag closes, or its words touch the first.
        return not rest.startswith(" ") or (text.endswith(">") and bool(_CLOSES.search(rest)))
    return bool(re.search(r"\S<(?:p|div|ul|ol)>", text) and text.endswith(("p>", "div>", "l>")))


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._line_ends = 0  # at the end of the pieces so far
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("script", "style", "title")
        self._break_at(tag, self._line_ends + 1 if tag == "br" else 0)

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._break_at(tag, 0)
        if tag in ("td", "th"):
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._hidden and (data.strip() or not self._line_ends):
            self.pieces.append(data.replace("\n", " "))
            self._line_ends = 0

    def _break_at(self, tag: str, otherwise: int) -> None:
        wanted = 2 if tag in _PARAGRAPHS else 1 if tag in _LINES else otherwise
        if wanted > self._line_ends:
            self.pieces.append("\n" * (wanted - self._line_ends))
            self._line_ends = wanted
