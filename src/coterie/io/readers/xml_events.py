"""Stream the elements of an XML file, with their lines, and without expanding any entity."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from xml.parsers import expat

from coterie.core.errors import InputError
from coterie.core.spelling import option
from coterie.io.readers.source import Source


@dataclass(slots=True)
class Element:
    tag: str  # without its namespace
    attributes: dict[str, str]
    line: int
    pieces: list[str] = field(default_factory=list)
    position: int = -1  # of the node or edge that the reader made of it

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()


def xml_events(source: Source) -> Iterator[tuple[str, Element, Element]]:
    """("start" or "end", element, parent) in the file's order. Text is complete at the end."""
    events: list[tuple[str, Element, Element]] = []
    stack = [Element("", {}, 0)]
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber
        stack.append(Element(tag.rpartition(":")[2], attributes, line))
        events.append(("start", stack[-1], stack[-2]))

    def refuse_entity(*_: object) -> None:
        raise InputError(
            f"Line {parser.CurrentLineNumber} defines an XML entity or default, which could "
            "expand without bound. Remove the DOCTYPE."
        )

    def keep_text(text: str) -> None:
        if stack[-1].pieces or not text.isspace():
            stack[-1].pieces.append(text)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: events.append(("end", stack.pop(), stack[-1]))
    parser.CharacterDataHandler = keep_text
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_entity
    for block in _blocks(source):
        try:
            parser.Parse(block, not block)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(
                f"The XML is damaged or cut short ({error}). Mend it or, if that line holds an "
                f"accent, name the encoding with {option('encoding')}."
            ) from None
        yield from events
        events.clear()


def _blocks(source: Source) -> Iterator[bytes | str]:
    """Bytes, so that the file's own declaration counts, unless the user named an encoding."""
    if source.encoding == "utf-8":
        with source.open() as file:
            yield file.read(2**20).lstrip()
            yield from iter(partial(file.read, 2**20), b"")
    else:
        yield from (line for _, line in source.lines())
    yield b""
