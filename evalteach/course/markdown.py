"""What a piece of Markdown holds, by mistune's tokens: a `#` in a fence is no heading."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import unquote

import mistune

Token = dict[str, Any]
_PARSER = mistune.create_markdown(renderer=None, plugins=["table"])
# A link to nowhere, as in [//]: # (words), perhaps in a list or a quotation.
_COMMENT = r" {0,3}([>*+-] *|\d+\. +)*\[[^]]*\]: *(#|<>) *[(\"']"
_ESCAPES = str.maketrans({mark: f"\\{mark}" for mark in "\\`*_[]<|$"})


class Link(NamedTuple):
    source: str
    words: str
    notebook: str


def blocks(text: str) -> list[Token]:
    """The headings, paragraphs, tables and so on. The `text` in each is still Markdown."""
    state = mistune.BlockState()
    state.process(f"{text}\n")
    _PARSER.block.parse(state)
    return [token for token in state.tokens if token["type"] != "blank_line"]


def flattened(tree: Iterable[Token]) -> Iterator[Token]:
    """Every token, in reading order, with each one's children after it."""
    for token in tree:
        yield token
        yield from flattened(token.get("children", []))


def headings(text: str) -> list[Token]:
    return [block for block in blocks(text) if block["type"] == "heading"]


def split_before(pattern: str, text: str) -> list[str]:
    """Cut the text before each line that begins with the pattern, unless that line is code."""
    parts = [""]
    for line in text.splitlines(keepends=True):
        if re.match(pattern, line) and blocks(f"{parts[-1]}#")[-1]["type"] != "block_code":
            parts.append("")
        parts[-1] += line
    return parts


def sections(text: str) -> list[str]:
    """A deck's Markdown, from each heading to the next."""
    return [part for part in split_before("#{1,4} ", text) if part.strip()]


def plain(line: str) -> str:
    """The words of a heading, without their markup."""
    return _words(_PARSER.inline(line, {}))


def escaped(words: str) -> str:
    """Markdown for exactly these words."""
    return words.translate(_ESCAPES)


def _words(tree: Iterable[Token]) -> str:
    worded = (token for token in flattened(tree) if token["type"] in ("text", "codespan"))
    return unescape("".join(token["raw"] for token in worded))


def links(text: str) -> list[Link]:
    """The links to notebooks."""
    if ".ipynb" not in text:  # most cells, which then need no parsing
        return []
    tokens = flattened(_PARSER(text))  # type: ignore[arg-type]
    real = [token for token in tokens if token["type"] == "link"]
    found = []
    for spans in _spans(text):
        for span in spans:
            token, *more = _PARSER.inline(span, {})
            if token in real and not more:
                path = local_path(token["attrs"]["url"])
                found.append(Link(span, _words(token["children"]), path))
                break
    return [link for link in found if link.notebook.endswith(".ipynb")]


def _spans(text: str) -> Iterator[Iterator[str]]:
    """For each `](`, the spans around it that may be a link. Tokens do not say where they began."""
    starts, ends = ([k for k, each in enumerate(text) if each == mark] for mark in "[)")
    for middle in (k for k in range(len(text)) if text.startswith("](", k)):
        before, after = [k for k in starts if k < middle], [k for k in ends if k > middle]
        yield (text[start : end + 1] for start, end in product(before[:-4:-1], after[:3]))


def pictures(text: str) -> Iterator[str]:
    """The local paths of the pictures that it shows, in Markdown's way or in HTML's."""
    if "![" not in text and "<img" not in text.lower():
        return
    from bs4 import BeautifulSoup

    for image in BeautifulSoup(str(mistune.html(text)), "html.parser").select("img[src]"):
        yield local_path(str(image["src"]))


def without_comments(text: str) -> str:
    """The comments of Markdown and of HTML. One that is written as code is an example."""
    whole = rf"\A{_COMMENT}(.+\n)*?.*[)\"'] *$\n?"
    text = "".join(re.sub(whole, "", part, flags=re.M) for part in split_before(_COMMENT, text))
    if "<!--" not in text:
        return text
    for token in flattened(_PARSER(text)):  # type: ignore[arg-type]
        if token["type"] in ("block_html", "inline_html"):
            for comment in re.findall(r"<!--.*?-->", token["raw"], re.S):
                # Within a list or a quotation, the token has lost the start of each line.
                lines = (re.escape(line.strip()) for line in comment.splitlines())
                text = re.sub(r"[\s>]*".join(lines), "", text)
    return text


def open_comment(text: str) -> str:
    """The first line of a comment that has no end, in a text that is without its other comments."""
    tokens = flattened(blocks(text) if "<!--" in text else [])
    html = "\n".join(token["raw"] for token in tokens if token["type"] == "block_html")
    return note[0] if (note := re.search("<!--.*", html)) else ""


def local_path(url: str) -> str:
    """`a b.ipynb` for `./a%20b.ipynb#top`, and nothing for an address on the web."""
    if ":" in url or url.startswith("//"):
        return ""
    return unquote(url.partition("#")[0].partition("?")[0]).removeprefix("./")
