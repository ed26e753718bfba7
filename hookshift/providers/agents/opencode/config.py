from ...base.project import PROJECT, USER
from .family import OpenCodeLike, plugin_places, shared_capabilities


class OpenCode(OpenCodeLike):
    name = "opencode"
    title = "OpenCode"
    binary = "opencode"
    detect_paths = (".opencode", "opencode.json", "opencode.jsonc", ".config/opencode")
    folders = {PROJECT: ".opencode/plugins", USER: ".config/opencode/plugins"}
    places = plugin_places({PROJECT: (".opencode",), USER: (".config/opencode", ".opencode")})
    settings = {PROJECT: ("opencode", ".opencode/opencode"), USER: (".config/opencode/opencode",)}
    capabilities = shared_capabilities(
        title, binary, "1.19.5", "OpenCode 2 does not load this plugin, so no hook runs there. It is for OpenCode 1."
    )


PROVIDER = OpenCode()
