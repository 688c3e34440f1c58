"""A lesson's Markdown and LaTeX as HTML. Whatever the file holds, none of it runs or fetches."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
_SLOT = re.compile(r"<mtext>@(\w+)</mtext>")
_ACTIVE_ATTRIBUTES = {"href", "style", "class", "id", "src"}


def paragraphs(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def inline(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(markdown.strip()))


@dataclass(frozen=True)
class Formula:
    """MathML with a slot for each `@name`. It applies `when` settings have one of these values."""

    mathml: str
    when: Mapping[str, list[str]]

    @property
    def slots(self) -> list[str]:
        return _SLOT.findall(self.mathml)

    def filled(self, texts: Mapping[str, str]) -> str:
        def fill(slot: re.Match[str]) -> str:
            text = texts.get(slot[1], "?").replace("<", "&lt;")
            return f'<mn data-name="{slot[1]}" class="now">{text}</mn>'

        return _SLOT.sub(fill, self.mathml)


def mathml_of(latex: str) -> str:
    """LaTeX as MathML that can run nothing.

    The converter's own serialiser would pass on any tag inside `\\text`.
    """
    math = convert_to_element(re.sub(r"@[a-z0-9_]+", r"{\\text{\g<0>}}", latex), display="block")
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {
            name: html.unescape(value)
            for name, value in element.attrib.items()
            if name not in _ACTIVE_ATTRIBUTES
        }
    return tostring(math, encoding="unicode")
