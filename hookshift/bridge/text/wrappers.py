"""Programs that start the command in their arguments, such as `timeout 5 git push`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Each wrapper's options that take the next word as their value.
WRAPPERS = {
    "builtin": "",
    "chrt": "-T -P -D",
    "command": "",
    "doas": "-u -C",
    "env": "-u -C -P --unset --chdir",
    "exec": "-a",
    "flock": "-w -E --timeout --wait --conflict-exit-code",
    "ionice": "-c -n --class --classdata",
    "ltrace": "-a -A -D -e -F -l -n -o -p -s -u -w -x --output",
    "nice": "-n --adjustment",
    "nocorrect": "",
    "noglob": "",
    "nohup": "",
    "nsenter": "-t -S -G --target --setuid --setgid",
    "pkexec": "--user",
    "setsid": "",
    "stdbuf": "-i -o -e --input --output --error",
    "strace": "-a -b -e -E -I -o -O -p -P -s -S -u -U -X --output",
    "sudo": "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --role --type --chdir --chroot",
    "taskset": "",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "unshare": "-R -w -S -G --root --wd --setuid --setgid --propagation",
    "watch": "-n -q --interval --equexit",
    "xargs": "-a -d -n -s -E -I -J -L -P --arg-file --delimiter --max-args --max-chars --max-procs",
}
_WITH_AN_OPERAND = ("chrt", "flock", "taskset", "timeout")  # a priority, file, mask or duration comes first


def program_starts(words: Sequence[str]) -> list[int]:
    """Where each program's name stands: `nice -n 5 nohup ls` gives 0, 3 and 4."""
    starts, at = [], 0
    while at < len(words):
        starts.append(at)
        name = words[at].rpartition("/")[2]
        if name not in WRAPPERS or only_looks_up(words[at : at + 2]):
            break
        at = _after_options(words, at + 1, WRAPPERS[name].split())
        if name in _WITH_AN_OPERAND:
            at = _after_options(words, at + 1, [])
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
