"""Where the package's own models and data files lie."""

from pathlib import Path

PACKAGE = Path(__file__).parent
COMPACT = PACKAGE / "compact"
STARTER = PACKAGE / "actors" / "data"
DEFAULT_RANKER = PACKAGE / "linking" / "data" / "ranker.json"
