"""What the page shows, as plain data for its scripts. They treat all text as text."""

from typing import Any

Sight = dict[str, Any]
