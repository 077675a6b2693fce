"""The metadata is in setup.cfg. This only copies the list of sources into the wheel."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithSources(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            self.copy_file("project.yml", str(Path(self.build_lib, "spacy_pubent", "sources")))


setup(cmdclass={"build_py": BuildWithSources})
