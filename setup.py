"""The metadata is in setup.cfg. This copies the list of sources and the sample into the wheel."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithSources(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            for name in ("project.yml", "assets/sample.jsonl"):
                self.copy_file(name, str(Path(self.build_lib, "spacy_pubent", "files")))


setup(cmdclass={"build_py": BuildWithSources})
