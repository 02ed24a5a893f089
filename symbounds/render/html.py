"""A document as one HTML page that needs nothing else: mathematics is MathML, and figures are inline SVG."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from symbounds.core.steps import Words
from symbounds.derive.document.blocks import Display, Document, Figure
from symbounds.notation.alphabet import TEX_FUNCTIONS
from symbounds.notation.text import text
from symbounds.render.fitting import WIDE
from symbounds.render.templating import Strings, Templates
from symbounds.render.typesetter import Typesetter, figures_of, number_latex

_ORDINARY = (*"/|‖⌊⌋⌈⌉⟨⟩!∇∂∞⊤.",)  # TeX puts no space round these
_CLOSING = (*")]}|‖⌋⌉⟩!",)
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:)]+")
_NEEDLESS_IN_A_PAGE = re.compile(r'<metadata>.*?</metadata>| xmlns(:xlink)?="[^"]*"', re.DOTALL)
_PAGE = WIDE + 6  # em
_SCRIPTED = ("msub", "msup", "msubsup")


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool = False) -> str:
    root = convert_to_element(re.sub(r"\\mathop(\{.*?\})\\nolimits", r"\1", tex))
    root.attrib = {"displaystyle": "true"} if display else {}
    for element in root.iter():
        element.text = element.text and unescape(element.text)
    for element in list(root.iter()):
        _set_as_tex_does(element)
        if element.tag in ("mrow", "mtd", "msqrt", "mstyle"):
            _space_as_tex_does(element)
    return tostring(root, encoding="unicode")


def _set_as_tex_does(element: Element) -> None:
    if element.text in ("~", "∼"):
        element.tag, element.text = "mo", "∼"
    elif element.tag == "mo" and element.text in _ORDINARY:
        element.attrib = {"lspace": "0", "rspace": "0", "stretchy": "false"} | element.attrib
    elif element.tag == "mi" and re.fullmatch("[Γ-Ω]", element.text or ""):
        element.set("mathvariant", "normal")
    elif element.tag == "msubsup" and element[0].text in ("∑", "∏"):
        element.tag = "munderover"


def _space_as_tex_does(row: Element) -> None:
    """A thin space beside the name of a function, and none after a minus that subtracts nothing."""
    for n, child in reversed(list(enumerate(row))):
        head = child[0] if child.tag in _SCRIPTED else child
        follows_operand = n > 0 and (row[n - 1].tag != "mo" or row[n - 1].text in _CLOSING)
        if child.text == "−" and not follows_operand:
            child.set("form", "prefix")
        if head.text in TEX_FUNCTIONS or (head.tag == "mo" and len(head.text or "") > 1):
            head.tag = "mi"
            if n + 1 < len(row) and row[n + 1].tag != "mo":
                row.insert(n + 1, Element("mspace", width="0.167em"))
            if follows_operand:
                row.insert(n, Element("mspace", width="0.167em"))


class Html(Typesetter):
    suffix = "html"

    def __init__(self, document: Document, templates: Templates, name: str) -> None:
        super().__init__(document, templates, name)
        self.svgs: dict[str, bytes] = {}  # by label; the caller draws the figures

    def page(self) -> str:
        return self.fill("page", plain_title=escape(text(self.document.title)), **self.contents())

    def words(self, words: Words) -> str:
        """A browser would break the line between a formula and its punctuation."""
        return _PUNCTUATED.sub(r'<span class="tied">\g<0></span>', super().words(words))

    def text(self, typed: str) -> str:
        return escape(typed, quote=False)

    def alert(self, typed: str) -> str:
        return f'<strong class="alert">{escape(typed)}</strong>'

    def math(self, tex: str) -> str:
        return mathml(tex)

    def number(self, digits: str) -> str:
        figures, exponent = figures_of(digits)
        return mathml(number_latex(digits)) if exponent else figures.replace("-", "−")

    def mention(self, label: str, kind: str | None, number: str) -> str:
        shown = number if kind is None else f"{kind}&nbsp;{number}" if kind else f"({number})"
        return f'<a href="#{self.anchor(label)}">{shown}</a>'

    def display(self, x: Display, stop: str, ends_proof: bool) -> str:
        rows: list[Strings] = [
            {
                "left": line.left and mathml(line.left, display=True),
                "right": line.right and mathml("{}" + line.right, display=True),
                "note": self.words(line.note),
                "label": line.label and self.anchor(line.label),
                "number": line.label and self.numbers[line.label].number,
            }
            for line in self.fitter.lines(x, stop, _PAGE)
        ]
        return self.fill("display", lines=rows)

    def image(self, x: Figure) -> str:
        svg = self.svgs[x.label].decode()
        return _NEEDLESS_IN_A_PAGE.sub("", svg[svg.index("<svg") :])
