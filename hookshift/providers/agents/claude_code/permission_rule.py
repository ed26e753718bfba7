"""Claude Code's `if`: one permission rule, such as `Bash(git push *)` or `Write(*.md)`."""

from __future__ import annotations

from ....bridge.text.patterns import wildcard
from ....canonical.tool import SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.text.shell import Script, Word
    from ....canonical.event import Event

_ANALYSED = {"subshell", "test"}  # with any other construct in a line, Claude Code runs the hook


def split_rule(rule: str) -> tuple[str, str]:
    """The tool's name, and what stands in the brackets. That is empty for a rule on every call."""
    name, _, rest = rule.strip().partition("(")
    pattern = rest.removesuffix(")").replace("\\(", "(").replace("\\)", ")")
    return name, "" if pattern == "*" else pattern


def command_pattern(pattern: str) -> str:
    """A final `:*` is the old form of a final ` *`."""
    return pattern[:-2] + " *" if pattern.endswith(":*") else pattern


def split_anchor(pattern: str, settings_folder: str = ".") -> tuple[str, str]:
    """The folder in which a path pattern starts, and the gitignore pattern that is left."""
    if pattern.startswith("//"):
        return "/", pattern[1:]
    if pattern.startswith("~/"):
        return "~", pattern[1:]
    if pattern.startswith("/"):
        return settings_folder, pattern
    return ".", pattern.removeprefix("./")


def covers(rule: str, event: Event) -> bool:
    """Where the call cannot be analysed the hook runs, as in Claude Code."""
    name, pattern = split_rule(rule)
    if not wildcard(name, event.tool_name) and not event.tool_name.startswith(name + "__"):
        return False
    call = event.calls[0]
    if not pattern or not call.readable:
        return True
    if call.kind == SHELL:
        return _covers_command(command_pattern(pattern), call.args["command"])
    if pattern.startswith("domain:") and "url" in call.args:
        from ....bridge.text.hosts import host_fits, host_of

        host = host_of(call.args["url"])
        return not host or host_fits(pattern.removeprefix("domain:"), host)
    if "path" in call.args:
        return _covers_path(pattern, call.args["path"], event.root)
    return True


def _covers_command(pattern: str, line: str) -> bool:
    from ....bridge.text.command_forms import fits, fits_whole_line, runs_in
    from ....bridge.text.shell import parse

    script = parse(line)
    if not _is_analysed(script) or fits_whole_line(pattern, line):
        return True
    return any(fits(pattern, spelling) for run in runs_in(script, {}) for spelling in run.spellings)


def _is_analysed(script: Script) -> bool:
    if not script.is_sure or script.constructs - _ANALYSED:
        return False
    for command in script.commands:
        if any(operator in ("<<", "<<-") and word == word.written for operator, word in command.redirections):
            return False
        words = [*command.assignments, *command.words, *(word for _, word in command.redirections)]
        if not all(map(_is_evident, words)):
            return False
    return True


def _is_evident(word: Word) -> bool:
    """Whether Claude Code can tell what the shell will make of it."""
    written = word.written
    if word.expands and "$" in word.replace("${HOME}", ""):
        return False
    is_quoted = written[:1] in "'\"" and written[-1:] == written[:1]
    is_brace_list = "{" in written and ("," in written or ".." in written) and not is_quoted
    has_odd_space = any(char.isspace() and char not in " \t\n" for char in written)
    return not (is_brace_list or has_odd_space or "\\ " in written or "$'" in written[:-1])


def _covers_path(pattern: str, path: str, root: str) -> bool:
    from ....bridge.text.gitignore import covers_file, folder_named, names_of

    folder, pattern = split_anchor(pattern)
    # The rule does not say whose settings it came from, and in the user's `/x` starts at ~/.claude.
    folders = [folder, "~/.claude"] if folder == "." and pattern.startswith("/") else [folder]
    if pattern.endswith("/**"):
        pattern = "/" + (pattern[:-3].lstrip("/") or "*")
    return any(covers_file([pattern], folder_named(each, root), names_of(path)) for each in folders)
