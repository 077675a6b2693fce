"""XML as a tree of limited size and depth, without entities."""

import sys
from collections.abc import Container, Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml.ElementTree import XMLParser

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import tidy
from spacy_pubent.readers.containers.prose import (
    MOST_TAGS,
    check_limit,
    limited_bytes,
)

_DEEPEST_XML = 200


class _ShallowTree(TreeBuilder):
    """Builds a tree without namespaces, and stops where it gets too deep to recurse through."""

    _depth = 0

    def start(self, tag: Any, attributes: dict[Any, Any], /) -> Element:
        self._depth += 1
        if self._depth > _DEEPEST_XML:
            raise PubentError(f"its tags are nested more than {_DEEPEST_XML} deep. Save it again.")
        return super().start(sys.intern(tag.rpartition("}")[2]), attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def xml_tree(stream: IO[bytes]) -> Element:
    content = limited_bytes(stream)
    check_limit(content.count(b"<") + content.count(b"="), MOST_TAGS, "tags and attributes")
    parser = XMLParser(target=_ShallowTree())
    try:
        parser.feed(content)
        root: Element = parser.close()
    except PubentError:
        raise
    except (ParseError, ValueError, LookupError) as error:  # Entities and unknown encodings too.
        raise PubentError(f"it is no readable XML ({error}). Download it again.") from None
    return root


def text_of(element: Element | None, without: Container[str] = ()) -> str:
    """The element's text, with a space for each descendant whose tag is in `without`."""

    def pieces(parent: Element) -> Iterator[str]:
        yield parent.text or ""
        for child in parent:
            yield from [" "] if child.tag in without else pieces(child)
            yield child.tail or ""

    return "" if element is None else tidy("".join(pieces(element)))
