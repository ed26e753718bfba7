"""Whether a hook's text shows that it cannot refuse. Whatever is not plain to see counts against it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical.decision import ALLOW, CONTEXT, Answer
from ...canonical.event import Event
from ...formats import shell
from ...providers.base.provider import AnswerPattern, native_of
from ...providers.registry import provider
from .channels import NEITHER, Flow
from .following import Part, Trail
from .programs import answers_of
from .script_files import JAVASCRIPT, PYTHON, SHELL

_LONGEST_CODE = 50_000  # characters; this bounds the time, and so much code is not plain to see
_HARMLESS_STATUS = ("", "0", "1", "None")
_FIXED_VALUE = r"""\s*(\\?["']\w+\\?["']|\$?[tT]rue\b|\$?[fF]alse\b|\{)"""
_EXIT = re.compile(r"(?:\b(?:_?exit|quit|SystemExit)\(|\bexitCode\s*=(?!=))\s*(\w*(?:\(\))?)\s*(.?)")
_GIVEN_PROGRAMS = ("trap", "awk", "sed", "jq")  # an argument of these is a program, which can set a status
_ACTS_IN_A_WORD = re.compile(r"\bexit\b(?! *[01}]|$)|halt_error|\b[qQ] ?[2-9]")
_RUNS_TEXT = re.compile(r"(?<![\w.])(eval|exec|__import__|Function)\(|\b(ctypes|os\.write|writeSync)\b")
_PYTHON_START = re.compile(r"\b(?:subprocess\.(?:run|call|check_\w+|Popen)|os\.(?:system|popen|spawn\w*))\(")
_JAVASCRIPT_START = re.compile(r"(?<![\w.])(?:\w+\.)?(?:spawn|fork|execFile|execSync|spawnSync|execFileSync)\(")
_OTHER_STARTS = re.compile(r"from (subprocess|os) import|import subprocess as|\bBun\.\$|Deno\.(Command|run)|\$`")
_FIRST_WORD = re.compile(r"""\s*\[?\s*f?["'`]([\w.-]+)["'` ]""")
_CAPTURES = re.compile(r"capture_output=True|stdout=(?!None|sys)")
# An answer that the text does not spell out could come from one of these.
_OUTSIDE = re.compile(
    r"\.(json|ya?ml|toml)\b(?!\()|\b(urlopen|requests|httpx|https?|socket|axios|fetch|child_process|sqlite3|pickle)\b"
)
_PRINTS = re.compile(r"\b(?:print|pprint|console\.(?:log|info))\(|\bstdout\b(?![=:\"'])")
_SERIALISED = re.compile(r"(?:json\.dumps|JSON\.stringify)\(\s*(\{|\w+\s*[,)])")
_OPENS_WITH_TEXT = re.compile(r"""\)|f?(["'`])(?!\1)(?![%$\{]|\\n)|f?["'`]\{\{?\s*\\?["'}]""")
_SPREAD = re.compile(r"[{,]\s*(\*\*|\.\.\.)\w|\.update\(|Object\.assign\(")
_MISHAPS = (Answer("", "why", 1), Answer("text"), Answer(code=None))  # a crash, stray output and a timeout
_PLAIN_LIBRARIES = ("yaml", "dotenv", "requests", "httpx", "axios", "chalk", "tomli")


def cannot_refuse(trail: Trail, code: str) -> bool:
    """It can at most give context, a message or an approval. A crash is no refusal, unless its agent makes it one."""
    hook = trail.hook
    if hook.type != "command" or hook.event not in ev.EVENTS or "block" in (hook.on_failure, hook.on_timeout):
        return False
    if any(trail.unread) or hook.shell == "powershell" or set(hook.run_on.values()) - {hook.run}:
        return False
    if len(code) > _LONGEST_CODE:
        return False
    native = native_of(wire_for(hook.speaks), hook)
    if not native or _has_harmful_mishaps(hook.speaks, native):
        return False
    harmful = [each for each in provider(hook.agent).answer_patterns if _is_harmful(hook.speaks, native, each)]
    if any(each.occurs_in(code) or is_computed(each, code) for each in harmful if not each.code):
        return False
    if any(each.code for each in harmful) and not all(map(_exits_harmlessly, trail.parts)):
        return False
    return _shows_all_that_it_prints(trail, code, harmful)


def is_computed(pattern: AnswerPattern, code: str) -> bool:
    """Whether a key that carries this answer is given a value that the text does not show."""
    return any(_is_given_a_value(key, code) for key in _carrying_keys(pattern))


@cache
def _carrying_keys(pattern: AnswerPattern) -> list[str]:
    members = re.findall(r'"(\w+)":(?:"(\w+)"|true|false)', pattern.stdout)
    signs = "".join(pattern.regexes)
    return [key for key, word in members if key in signs and word in ("", pattern.field)]


def _is_given_a_value(key: str, code: str) -> bool:
    given = rf"""(?<![\w$]){key}(?:\\?["']\]?\s*[:=]|:|\s*=)(?![=>])(?!{_FIXED_VALUE})"""
    return key in code and bool(re.search(given, code))


@cache
def _has_harmful_mishaps(speaks: str, native: str) -> bool:
    return any(_does_harm(speaks, native, each) for each in _MISHAPS)


@cache
def _is_harmful(speaks: str, native: str, pattern: AnswerPattern) -> bool:
    if pattern.code or not pattern.stdout.startswith("{"):
        return bool(pattern.own_on) or _does_harm(speaks, native, pattern.sample(native))
    # A rewrite shows only on a real call, so JSON counts unless it is seen to do something harmless.
    decision = wire_for(speaks).parse_answer(_event(speaks, native), pattern.sample(native))
    return _does_harm(speaks, native, pattern.sample(native)) or not (decision.effects() or decision.message)


def _does_harm(speaks: str, native: str, answer: Answer) -> bool:
    return bool(set(wire_for(speaks).parse_answer(_event(speaks, native), answer).effects()) - {CONTEXT, ALLOW})


def _event(speaks: str, native: str) -> Event:
    return Event(wire_for(speaks).events[native].names[0], native=native)


def _exits_harmlessly(part: Part) -> bool:
    if part.language != SHELL:
        return all(_is_harmless_status(status, after, part.code) for status, after in _EXIT.findall(part.code))
    commands = shell.commands(part.code)
    statuses = ["".join(words[1:2]) for words in commands if words[0] in ("exit", "return")]
    given = [word for words in commands if words[0] in _GIVEN_PROGRAMS for word in words]
    return all(status in _HARMLESS_STATUS for status in statuses) and not any(map(_ACTS_IN_A_WORD.search, given))


def _is_harmless_status(status: str, after: str, code: str) -> bool:
    if after not in ("", ")", ";", "}"):
        return False
    if not status.endswith("()"):
        return status in _HARMLESS_STATUS
    body = re.search(rf"(?ms)^def {status[:-2]}\(.*?(?=^\S|\Z)", code)
    returned = re.findall(r"\breturn\b(.*)", body[0]) if body else ["unknown"]
    return all(value.strip() in _HARMLESS_STATUS for value in returned)


def _shows_all_that_it_prints(trail: Trail, code: str, harmful: list[AnswerPattern]) -> bool:
    programs = [part for part in trail.parts if part.language != SHELL]
    if any(name.partition(".")[0] not in _PLAIN_LIBRARIES for name in trail.packages):
        return False
    if any(part.language not in (PYTHON, JAVASCRIPT) or _runs_unseen_code(part.code) for part in programs):
        return False
    has_outside_text = _OUTSIDE.search(code) or any(any(_unknown_starts(part.code)) for part in programs)
    if not has_outside_text:
        return True
    wrappers = {key for each in harmful for key in re.findall(r'^\{"(\w+)":\{', each.stdout)}
    if any(_is_given_a_value(key, code) for key in wrappers):
        return False
    return all(map(_prints_only_its_own_text, trail.parts))


def _runs_unseen_code(code: str) -> bool:
    """Python lets a program that it starts print to the hook's own output."""
    is_heard = any(_PYTHON_START.match(call) and not _captures(call) for call in _unknown_starts(code))
    return is_heard or bool(_RUNS_TEXT.search(code) or _OTHER_STARTS.search(code))


def _captures(call: str) -> bool:
    return call.startswith(("subprocess.check_output", "os.popen")) or bool(_CAPTURES.search(call))


def _unknown_starts(code: str) -> Iterator[str]:
    """The text of each call that starts a program which could give an answer."""
    for start in (*_PYTHON_START.finditer(code), *_JAVASCRIPT_START.finditer(code)):
        arguments = _arguments_at(code, start.end())
        first = _FIRST_WORD.match(arguments)
        if not first or answers_of([first[1]]) != NEITHER or re.search(r"[|;&]", arguments):
            yield start[0] + arguments


def _arguments_at(code: str, start: int) -> str:
    depth = 1
    for at in range(start, min(len(code), start + 2000)):
        depth += (code[at] == "(") - (code[at] == ")")
        if not depth:
            return code[start : at + 1]
    return ""


def _prints_only_its_own_text(part: Part) -> bool:
    if part.language == SHELL:
        return not Flow(shell.parsed(part.code), part.code).replays
    for found in _PRINTS.finditer(part.code):
        if found[0] == "stdout":
            is_own_stream = part.code.endswith(("sys.", "process.", "Deno.", "Bun."), 0, found.start())
            if is_own_stream and not part.code.startswith(".flush", found.end()):
                return False
        elif not _is_own_text(_arguments_at(part.code, found.end()).lstrip(), part.code):
            return False
    return True


def _is_own_text(arguments: str, code: str) -> bool:
    if "file=sys.stderr" in arguments or _OPENS_WITH_TEXT.match(arguments):
        return True
    serialised = _SERIALISED.match(arguments)
    if not serialised or _SPREAD.search(code):
        return False
    name = serialised[1].strip(" \n,)")
    values = ["{"] if name == "{" else re.findall(rf"(?<![\w.]){name}\s*(?::[^=\n]+)?=(?!=)\s*(.)", code)
    is_parameter = name != "{" and re.search(rf"\b(def|function) \w+\([^)]*\b{name}\b", code)
    return set(values) == {"{"} and not is_parameter
