"""The HTML reports: their figures, their tables and the pages that hold them."""

from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
"""The pages' templates, styles and scripts."""
