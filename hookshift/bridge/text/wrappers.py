"""Programs that start the command in their arguments, such as `timeout 5 git push`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Each wrapper's options that take the next word as their value.
WRAPPERS = {
    "builtin": "",
    "command": "",
    "doas": "-u -C",
    "env": "-u -C -P --unset --chdir",
    "exec": "-a",
    "nice": "-n --adjustment",
    "nocorrect": "",
    "noglob": "",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e --input --output --error",
    "sudo": "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --role --type --chdir --chroot",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-a -d -n -s -E -I -J -L -P --arg-file --delimiter --max-args --max-chars --max-procs",
}
_TAKES_A_DURATION = "timeout"


def program_starts(words: Sequence[str]) -> list[int]:
    """Where each program's name stands: `nice -n 5 nohup ls` gives 0, 3 and 4."""
    starts, at = [], 0
    while at < len(words):
        starts.append(at)
        name = words[at].rpartition("/")[2]
        if name not in WRAPPERS or only_looks_up(words[at : at + 2]):
            break
        at = _after_options(words, at + 1, WRAPPERS[name].split())
        if name == _TAKES_A_DURATION:
            at += 1
    return starts


def only_looks_up(words: Sequence[str]) -> bool:
    return list(words[:2]) in (["command", "-v"], ["command", "-V"])


def _after_options(words: Sequence[str], at: int, with_value: list[str]) -> int:
    while at < len(words):
        word = words[at]
        if word.startswith("-"):
            at += 2 if _awaits_value(word, with_value) else 1
        elif "=" in word and word.partition("=")[0].isidentifier():
            at += 1
        else:
            break
    return at


def _awaits_value(option: str, with_value: list[str]) -> bool:
    if option.startswith("--"):
        return option in with_value
    # In `-nu root` the value is the next word, and in `-uroot` it is not.
    first = next((at for at in range(1, len(option)) if "-" + option[at] in with_value), None)
    return first == len(option) - 1
