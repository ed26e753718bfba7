from __future__ import annotations

from ...base.driver import Launch, Stage
from ..opencode.live import OpenCode


class Kilo(OpenCode):
    binary = "kilo"
    prefix = "KILO"
    other_majors = {}

    def launch(self, stage: Stage) -> Launch:
        launch = super().launch(stage)
        approval = ["--auto"] if stage.approved else []
        return Launch([*launch.arguments, *approval], {**launch.env, "KILO_TELEMETRY_LEVEL": "off"})


DRIVER = Kilo()
