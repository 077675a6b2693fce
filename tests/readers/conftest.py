import pytest

from spacy_pubent.files.opening import paths_in
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.documents import Documents, files_source


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Write files to a new folder, and return its documents and problems."""

    def call(files, **columns):
        folder = tmp_path_factory.mktemp("input")
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        given = Columns(**columns)
        return list(Documents(files_source(paths_in(folder), given), given))

    return call
