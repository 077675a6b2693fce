"""The article in a saved web page, by trafilatura."""

import re
import warnings
from typing import Any

from lxml.html import HTMLParser, document_fromstring

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import tidy
from spacy_pubent.readers.containers.prose import Prose, check_limit

_MOST_TAGS_IN_A_PAGE = 50_000
_NO_ARTICLE = "it shows no article. Save the page again, or copy its text."


def page_prose(source: str, shown: Prose) -> Prose:
    """The article and its metadata, without the menus, teasers and comments that are `shown`."""
    with warnings.catch_warnings(action="ignore"):  # About proxies, though nothing is downloaded.
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    check_limit(source.count("<"), _MOST_TAGS_IN_A_PAGE, "tags for a single web page")
    if not shown.text:
        raise PubentError(_NO_ARTICLE)
    # The extensive search would take any date in the text for the page's own.
    dates: dict[str, Any] = {"extensive_search": False, "original_date": True}
    options = Extractor(
        output_format="python", fast=True, comments=False, with_metadata=True, date_params=dates
    )
    options.min_extracted_size = 1  # Otherwise a short article is filled up with the menus.
    parser = HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = bare_extraction(document_fromstring(source.encode(), parser), options=options)
    except RecursionError:
        raise PubentError("its tags are nested too deeply. Copy its text into a file.") from None
    if page is None or isinstance(page, dict) or not page.text:
        raise PubentError(_NO_ARTICLE)
    found = {"headline": page.title, "date": page.date, "outlet": page.sitename}
    found |= {"byline": page.author, "url": page.url}
    metadata = {column: tidy(value) for column, value in found.items() if value}
    # A `br` inside a sentence ends no paragraph.
    paragraphs = re.sub(r"(?<=[\w,])\n(?=[a-zäöü])", " ", page.text).splitlines()
    return Prose("\n\n".join(filter(None, map(tidy, paragraphs))), metadata=metadata)
