"""The manifest's JSON schema, which checks a manifest and also goes into a project for the user's editor."""

import json
from pathlib import Path
from typing import Any


def load() -> Any:
    return json.loads(Path(__file__).with_name("manifest.schema.json").read_text("utf-8"))
