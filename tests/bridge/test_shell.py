import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hookshift.bridge.text.shell import parse
from hookshift.bridge.text.wrappers import program_starts


def commands(text):
    return [" ".join(command.words) for command in parse(text).commands if command.words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 && b || c; d | e |& f & g\nh", ["a 1", "b", "c", "d", "e", "f", "g", "h"]),
        ("""a 'b; c' "d | e" f\\;g # ; h""", ["a b; c d | e f;g"]),
        ('A="a b" B=(c d) 2>/dev/null e >f g &>h', ["e g"]),
        ('"$ROOT"/a ${B:-c} \\\n d', ["${ROOT}/a ${B} d"]),
        ('a "$(b "c)")" `d` <(e)', ['a $(b "c)") `d` <(e)', "b c)", "d", "e"]),
        ("A=${B:-$(c)}; (( d << $(e) )); ((f); g)", ["c", "e", "f", "g"]),
        ("if ! a; then b; else { c; }; fi; while d; do e; done", ["a", "b", "c", "d", "e"]),
        ("for a in b $(c); do d; done; for ((;;)); do e; done", ["c", "d", "e"]),
        ("a() { b; }\nfunction c { d; }\nfunction e() ( f )", ["b", "d", "f"]),
        ("case $a in\n b|c) d ;;\n # it's\n (e) f;& *) g\nesac; h", ["d", "f", "g", "h"]),
        ("A=$(case b in c) d;; esac)", ["d"]),
        ("[[ a =~ ^(b|c)$ && -n $(d) ]] && e", ["[[ a =~ ^ b c $ -n $(d)", "d", "e"]),
        ("a <<EOF | b\nit's $(c)\nEOF\nd <<-'EOF'\n\t$(e)\n\tEOF\nf", ["a", "b", "c", "d", "f"]),
        ("a\r\nb \\\r\n c\r\n", ["a", "b c"]),
        ("time { a; }", ["a"]),
    ],
)
def test_it_finds_each_command(text, expected):
    assert commands(text) == expected and parse(text).is_sure


@pytest.mark.parametrize(
    "text", ["a 'b", 'a "b', "a $(b", "a `b", "a ${b", "a)", "a <<EOF\nb", "case a in b) c", "a >", "[[ a", "a (b)"]
)
def test_it_says_when_it_is_unsure(text):
    assert not parse(text).is_sure


@pytest.mark.parametrize("opening", ["$(", "(", "$((", "${a:-", '"$(', "a=(", "case a in b) ", "a <<E\n$(", "((a) ) "])
def test_endless_nesting_ends_in_doubt(opening):
    assert not parse(opening * 5000).is_sure


PIECES = [*" ;&|'\"\\#\n$`(){}!", "ok ", "mark ", " mark", "$(", "${A:-", "<<E\n", "\nE\n", "A=", "$'", "[[ ", " ]]"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
@example("ok \"${A:-'$(mark)'}\"")
@example("ok `ok \\`mark\\``")
def test_bash_runs_no_command_that_it_has_not_found(text):
    script = parse(text)
    programs = [command.words[0] for command in script.commands if command.words]
    if script.is_sure and not any(program == "mark" or program.expands for program in programs):
        line = f"ok() {{ :; }}; mark() {{ echo MARKED >&3; }}; exec 3>&1\n{text}"
        assert "MARKED" not in subprocess.run(["bash", "-c", line], input="", capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "wrapper",
    ["timeout -s KILL 5", "nice -n 5 nohup", "/usr/bin/env -u A B=c", "sudo -nu root", "sudo -uroot --", "xargs -I {}"],
)
def test_a_wrapper_is_seen_through(wrapper):
    words = f"{wrapper} git push".split()
    assert words[program_starts(words)[-1] :] == ["git", "push"]
