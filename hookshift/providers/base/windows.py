"""The text that starts the bridge on Windows, and one line that serves Windows and the other systems alike."""

from __future__ import annotations

import shlex
from typing import NamedTuple

from ...canonical.decision import Answer
from ...canonical.note import ACTION, Note
from .project import USER
from .provider import Provider
from .registration import STARTER, Request

_UNTESTED = (
    "The Windows entries were not tested on Windows. There the bridge needs `python` on PATH, and a hook that needs a "
    "POSIX shell needs Git for Windows."
)
_PIPED = "${#in}"


def notes(target: Provider) -> list[Note]:
    texts = [_UNTESTED, *target.capabilities.windows_gaps]
    has_shell_lines = target.takes_plain_entries  # the others load launchers or plugins
    if has_shell_lines and not target.wire.windows_shell:
        texts.append(f"It is not known how {target.title} starts a hook on Windows, so its entries may not start.")
    remedy = "On Windows, check in the agent that a guard refuses what it should."
    return [Note("target-gap", ACTION, text, "platform", target=target.name, remedy=remedy) for text in texts]


def effect_of(fallback: str) -> Answer:
    """What a provider's `exit N` or `echo TEXT` leaves behind."""
    verb, word = shlex.split(fallback)
    return Answer(code=int(word)) if verb == "exit" else Answer(word)


def _relay(ours: int, theirs: int) -> str:
    """For cmd, whose `errorlevel N` means N or more."""
    return f"(if errorlevel {ours} if not errorlevel {ours + 1} exit {theirs})"


class Start(NamedTuple):
    """One start of the bridge."""

    request: Request
    arguments: str
    relayed_codes: dict[int, int]
    failure: Answer  # what the entry says by itself when the bridge does not run
    root_variable: str = ""  # names the project, where the working folder may have left it
    may_quote: bool = True  # False for an agent that starts cmd itself, and garbles double quotes on the way

    def powershell(self, *, piped: bool = False) -> str:
        start = f"python -I -S (Join-Path $at '{STARTER}') {self.arguments}"
        if piped:
            encoding = "$global:OutputEncoding = [Text.UTF8Encoding]::new($false)"
            start = f"if ({_PIPED}) {{ {encoding}; {_PIPED} | {start} }} else {{ {start} }}"
        out, error, code = self.failure.stdout, self.failure.stderr, self.failure.code
        steps = [
            self._powershell_root(),
            f"$code = 1; if ($at) {{ try {{ {start}; $code = $LASTEXITCODE }} catch {{}} }}",
            *(f"if ($code -eq {ours}) {{ exit {theirs} }}" for ours, theirs in {0: 0, **self.relayed_codes}.items()),
            out and f"Write-Output '{out}'",
            error and f"[Console]::Error.WriteLine('{error}')",
            f"exit {code}",
        ]
        return "; ".join(filter(None, steps))

    def _powershell_root(self) -> str:
        # No $HOME or $env: here, as some agents paste variables into the text.
        if self.request.project.scope == USER:
            return "$at = [Environment]::GetFolderPath('UserProfile')"
        stated = self.root_variable and f"[Environment]::GetEnvironmentVariable('{self.root_variable}'), "
        first = f"$at = @(@({stated}(Get-Location).ProviderPath) -match '.')[0]"
        is_root = f"[IO.File]::Exists($at + '/{self.request.marker}')"
        return f"{first}; while ($at -and -not {is_root}) {{ $at = [IO.Path]::GetDirectoryName($at) }}"

    def cmd(self) -> str:
        start = f"python -I -S {STARTER} {self.arguments}"
        if self.request.project.scope == USER and not self.may_quote:
            # cd takes spaces as they are.
            start = f"(cd /d %USERPROFILE%) & if not errorlevel 1 ({start} & {_relay(0, 0)})"
        elif self.request.project.scope == USER:
            start = f'python -I -S "%USERPROFILE%/{STARTER}" {self.arguments} & {_relay(0, 0)}'
        else:
            marker = self.request.marker.replace("/", "\\")
            climb = f"(for /l %i in (1,1,64) do @if not exist {marker} cd ..)"
            start = f"{climb} & if exist {marker} ({start} & {_relay(0, 0)})"
        out, error, code = self.failure.stdout, self.failure.stderr, self.failure.code
        steps = [
            f"({start})",
            *(_relay(ours, theirs) for ours, theirs in self.relayed_codes.items()),
            out and f"(echo {out})",
            error and f"(echo {error})>&2",
            f"exit {code}",
        ]
        return " & ".join(filter(None, steps))

    def in_any_shell(self, posix: str) -> str:
        """For an agent that has one command for all systems. Each shell runs its own part, and skips the others.

        cmd: `set` defines a variable that nothing reads, its part follows, and `rem` hides the rest.
        PowerShell: cmd's part is a string, `set` keeps a payload that is piped in, and `<# #>` hides the POSIX part.
        POSIX: the backticks hold only a comment. The braces come last, to take a here-document that is appended.
        """
        in_git_bash = '[ "${OS:-}" != Windows_NT ] || python3() { python "$@"; }; ' if self.may_quote else ""
        return (
            f"set `#in -Description '=& {self.cmd()} & rem '; {self.powershell(piped=True)}; {{ <#` >/dev/null; "
            f"{{ {in_git_bash}{posix}; exit; :#>/dev/null; }}"
        )
