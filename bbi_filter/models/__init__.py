"""What `training/` makes. NOTICE.md credits the data."""

from pathlib import Path

MODELS = Path(__file__).parent
