"""A document as one HTML page that needs nothing else: mathematics is MathML, and figures are inline SVG."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from symbounds.derive.document.blocks import Display, Figure
from symbounds.notation.alphabet import TEX_FUNCTIONS
from symbounds.notation.text import text
from symbounds.render.fitting import WIDE
from symbounds.render.templating import Strings
from symbounds.render.typesetter import Typesetter, figures_of, number_latex

_ORDINARY = "/|‖⌊⌋⌈⌉⟨⟩!∇∂∞⊤"  # TeX puts no space round these


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool = False) -> str:
    root = convert_to_element(re.sub(r"\\mathop(\{.*?\})\\nolimits", r"\1", tex))
    root.attrib = {"displaystyle": "true"} if display else {}
    for element in root.iter():
        element.text = element.text and unescape(element.text)
        _space_as_tex_does(element)
    return tostring(root, encoding="unicode")


def _space_as_tex_does(element: Element) -> None:
    if element.tag == "mo" and element.text in (*_ORDINARY,):
        element.attrib |= {"lspace": "0", "rspace": "0"}
        element.attrib.setdefault("stretchy", "false")
    if element.tag not in ("mrow", "mtd", "msqrt", "mstyle"):
        return
    for n, child in reversed(list(enumerate(element))):
        head = child[0] if child.tag in ("msub", "msup", "msubsup") else child
        if head.text in TEX_FUNCTIONS or (head.tag == "mo" and (head.text or "").isalpha()):
            head.tag = "mi"
            if n + 1 < len(element) and element[n + 1].tag != "mo":
                element.insert(n + 1, Element("mspace", width="0.167em"))
            if n and (element[n - 1].tag != "mo" or unescape(element[n - 1].text or "") == ")"):
                element.insert(n, Element("mspace", width="0.167em"))


class Html(Typesetter):
    suffix = "html"

    def page(self) -> str:
        return self.fill("page", plain_title=escape(text(self.document.title)), **self.contents())

    def text(self, typed: str) -> str:
        return escape(typed, quote=False)

    def alert(self, typed: str) -> str:
        return f'<strong class="alert">{escape(typed)}</strong>'

    def math(self, tex: str) -> str:
        return mathml(tex)

    def number(self, digits: str) -> str:
        figures, exponent = figures_of(digits)
        return mathml(number_latex(digits)) if exponent else figures.replace("-", "−")

    def mention(self, label: str, kind: str, number: str) -> str:
        shown = f"{kind}&nbsp;{number}" if kind else f"({number})"
        return f'<a href="#{self.anchor(label)}">{shown}</a>'

    def display(self, x: Display, stop: str, ends_proof: bool) -> str:
        rows: list[Strings] = [
            {
                "left": line.left and mathml(line.left, display=True),
                "right": line.right and mathml("{}" + line.right, display=True),
                "note": self.words(line.note),
                "label": line.label and self.anchor(line.label),
                "number": line.label and self.numbers[line.label][1],
            }
            for line in self.fitter.lines(x, stop, WIDE + 6)
        ]
        return self.fill("display", lines=rows)

    def image(self, x: Figure) -> str:
        from symbounds.render.figures import drawn

        svg = drawn(x, self.document.symbols, "svg", salt=x.label).decode()
        return re.sub(
            r"<metadata>.*?</metadata>| xmlns(:xlink)?=\"[^\"]*\"", "", svg[svg.index("<svg") :], flags=re.S
        )
