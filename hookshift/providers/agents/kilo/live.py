from __future__ import annotations

from ...base.driver import Launch, Stage
from ..opencode.live import OpenCode


class Kilo(OpenCode):
    binary = "kilo"
    prefix = "KILO"

    def launch(self, stage: Stage) -> Launch:
        stage.configure(".config/kilo/kilo.json", {"snapshot": False})  # a slow one holds a turn up for two minutes
        launch = super().launch(stage)
        # Unlike OpenCode, it asks about most commands by default. `--auto` would still raise each request.
        approval = {"KILO_PERMISSION": '{"*": "allow", "bash": "allow"}'} if stage.approved else {}
        return Launch(launch.arguments, {**launch.env, **approval, "KILO_TELEMETRY_LEVEL": "off"})


DRIVER = Kilo()
