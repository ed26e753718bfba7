"""A small file can cost a parser gigabytes. Each of these is read or refused under a cap on memory."""

import subprocess
import sys

import pytest

from hookshift.formats import toml_text

resource = pytest.importorskip("resource")

NUMBERS = "[" + "1," * 3_500_000 + "1]"
LONG_KEY = ".".join(["a"] * 30_000)
MANY_KEYS = "".join(f"k{number}{'.a' * 90} = 1\n" for number in range(30_000))
CASES = {
    "JSON list": (".claude/settings.json", f'{{"hooks": {{}}, "data": {NUMBERS}}}', "more than 250,000 values"),
    "TOML list": (".codex/config.toml", f"data = {NUMBERS}", "more than 250,000 values"),
    "YAML list": (".hookshift/hooks.yaml", f"targets: {NUMBERS}", "more than 250,000 values"),
    "TOML key": (".codex/config.toml", f"{LONG_KEY} = 1", "more than 100 levels"),
    "quoted TOML key": (".codex/config.toml", LONG_KEY.replace("a", '"=" ') + "= 1", "more than 100 levels"),
    "TOML header": (".vibe/hooks.toml", f"[{LONG_KEY}]", "more than 100 levels"),
    "inline TOML key": (".codex/config.toml", f"x = {{ y = 1, {LONG_KEY} = 1 }}", "more than 100 levels"),
    "many TOML keys": (".codex/config.toml", MANY_KEYS, "more than 250,000 values"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("case", CASES)
def test_a_costly_file_is_refused_by_name(workspace, case):
    file, text, cause = CASES[case]
    workspace.write(file, text)
    command = [sys.executable, "-m", "hookshift", "convert", "-C", workspace.root, "--to", "gemini-cli"]
    done = subprocess.run(command, preexec_fn=cap_memory, capture_output=True, text=True)
    assert done.returncode == 2 and file in done.stderr and cause in done.stderr


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_toml_text_are_no_keys(quote):
    text = f"# it's {LONG_KEY}\nprompt = {quote}{LONG_KEY}{quote}\nfloats = [{'1.5, ' * 200}]\n"
    assert toml_text.load(text, "file") == {"prompt": LONG_KEY, "floats": [1.5] * 200}
