from __future__ import annotations

from ....canonical import event as ev
from ....canonical.capability import FIRES, Capabilities, Caveat
from ....canonical.decision import CONTINUE, REWRITE
from ...base.project import PROJECT, USER
from ...base.registration import Entry
from ...families.plugins.target import PluginTarget


class Amp(PluginTarget):
    name = "amp"
    title = "Amp"
    binary = "amp"
    detect_paths = (".amp", ".config/amp")
    folders = {PROJECT: ".amp/plugins", USER: ".config/amp/plugins"}
    places = {scope: (f"{folder}/hookshift-{scope}.js",) for scope, folder in folders.items()}
    home_variables = {".config": ("XDG_CONFIG_HOME", "")}
    is_source = False
    capabilities = Capabilities(
        None,
        caveats=(
            Caveat(
                ev.TOOL_EVENTS,
                FIRES,
                "its tools' arguments are undocumented: a hook sees a command or a file's path, all of a change's "
                "arguments as its content, a patch as both a write and an edit, "
                "and no argument of a search, web or subagent call",
            ),
            Caveat((ev.BEFORE_TOOL,), REWRITE, "only Bash and Read calls can be rewritten; any other is refused"),
            Caveat((ev.SESSION_START,), FIRES, "a reopened thread counts as a start"),
            Caveat((ev.AGENT_STOP,), CONTINUE, "Amp continues 5 times at most"),
        ),
        supplies={"result": ev.RESULT_EVENTS, "call_id": ev.TOOL_EVENTS},
        steps=("Run `plugins: reload` in Amp's palette. In execute mode, pass --plugin-ready-timeout.",),
        gaps=(
            "How Amp names MCP tools, and how it combines several plugins' answers, is unknown.",
            "A shell or file call that Amp's helpers cannot read is refused wherever a guard watches such calls.",
        ),
    )

    def table_row(self, entry: Entry) -> dict[str, object]:
        """Amp's tool names vary, so none is filtered out."""
        return super().table_row(entry._replace(tools=None))


PROVIDER = Amp()
