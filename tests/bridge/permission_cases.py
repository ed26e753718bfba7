"""Calls, and what Claude Code 2.1.358 did with each. tests/live/test_permissions.py asks it again."""

PUSH = "git push x"
WRAPPERS = [
    *("timeout 5", "timeout -s KILL 5", "time", "nohup", "nice", "nice -n 5", "stdbuf -oL", "command", "builtin"),
    *("noglob", "nocorrect", "env", "env A=1", "env -u A", "/usr/bin/env", "sudo -n", "sudo -n -u root", "doas"),
    *("exec", "setsid", "ionice -c 3", "flock -w 1 l", "watch -n 1 -h", "strace -o f", "ltrace", "taskset -c 0"),
    *("chrt -o 0", "unshare", "nsenter", "pkexec", "xargs", "xargs -n 1", 'A="a b"', "2>/dev/null", "!"),
]
PUSHES = [
    *(PUSH, "git push", "git  push  x", "git 'push' x", "g\\it push x", "git push > out", "SUB=push; git $SUB x"),
    *(f"true && {PUSH}", f"true | {PUSH}", f"({PUSH})", f"{{ {PUSH}; }}", f"echo $({PUSH})", f"echo `{PUSH}`"),
    *(f"if true; then {PUSH}; fi", f"for i in 1; do {PUSH}; done", f"f() {{ {PUSH}; }}", f"cat <<E\n$({PUSH})\nE"),
    *(f"case a in a) {PUSH};; esac", f"env -S '{PUSH}'", f"flock l -c '{PUSH}'", f"watch -h '{PUSH}'"),
    *(f"{wrapper} {PUSH}" for wrapper in WRAPPERS),
]
PUSHES_BY_PATH = [f"/usr/bin/{PUSH}", f"./{PUSH}"]  # a denial holds, and yet an `if` does not
IN_DOUBT = [  # an `if` holds, and yet a denial does not
    *("git $SUB", "$G push x", "git {push,x}", "echo $(date)", "echo a\\ b", "echo $'a'", "echo $?", "ls > $X"),
    *("A=$X ls", "cat <(ls)", "cat <<E\nhi\nE", "f() { ls; }", "case a in a) ls;; esac", "A=(1 2)", "((1))"),
]
NO_PUSHES = [
    *("git pushy", "git status", "git -C . push x", f"echo {PUSH}", f"echo 'a; {PUSH}'", f"ls # {PUSH}", "GIT push"),
    *(f"command -v {PUSH}", f"bash -c '{PUSH}'", f"eval {PUSH}", 'ls "$HOME"', "ls *.md", "(ls)", "ls > out"),
    *("cat <<'E'\nhi\nE", "[[ -f a ]] && ls", "for i in 1; do ls; done", 'echo "a\\"b"', "echo '$X'", "echo {}"),
]

# An `if`, the reads for which its hook ran, and those for which it did not.
IF_PATHS = [
    ("Read(./secrets/**)", ["secrets/a/b"], ["sub/secrets/c"]),
    ("Read(.env)", [".env", "sub/.env", "link"], ["ok.txt"]),
    ("Read(/top.txt)", ["top.txt"], ["sub/top.txt"]),
    ("Read(./dot.txt)", ["dot.txt", "sub/dot.txt"], []),
    ("Read(a/b/*.txt)", ["a/b/c.txt"], ["sub/a/b/c.txt"]),
    ("Read(up.txt)", ["UP.txt"], []),
    ("Read(dd/)", ["dd/f", "sub/dd/f"], []),
]

DENY_RULES = [
    *("Read(./secrets/**)", "Read(.env)", "Read(/top.txt)", "Read(./dot.txt)", "Read(a/b/*.txt)", "Read(up.txt)"),
    *("Read(dd/)", "Read(*.pem)", "Read(!good.pem)", "Read(n/**)", "Read(!n/ok)", "Edit(locked/**)", "Write(w.new)"),
    *("Bash(git push *)", "Bash(pwd | wc)", "Bash(echo * main)", "Bash(date * | wc)", "Bash(command:echo k)"),
]
REFUSED_READS = [
    *("secrets/a/b", "sub/secrets/c", ".env", "sub/.env", "link", "top.txt", "dot.txt", "sub/dot.txt", "a/b/c.txt"),
    *("UP.txt", "dd/f", "sub/dd/f", "k.pem", "n/ok"),
]
PASSED_READS = ["ok.txt", "sub/top.txt", "sub/a/b/c.txt", "good.pem", "locked/f", "../outside.pem"]
REFUSED_WRITES = ["secrets/new", "locked/new", "sub/locked/new"]
PASSED_WRITES = ["w.new"]
READERS = [
    *("cat", "head -n 1", "tail", "sed -n p", "grep x", "rg x", "awk 1", "wc", "sort", "od", "base64", "tac", "jq ."),
    *("diff ok.txt", "stat", "ls", "sha256sum", "tr a b <", "git diff", "git grep x", "timeout 5 cat", "find"),
    *("fmt", "pr", "expand", "unexpand", "comm ok.txt", "paste", "cut -c1", "awk -f", "fgrep x"),
]
REFUSED_COMMANDS = [
    *PUSHES,
    *PUSHES_BY_PATH,
    *(f"{reader} .env" for reader in READERS),
    *("cp .env o", "mv dot.txt o", "cat secrets/*/b", "grep -r x secrets", "grep -f .env ok.txt", "cat link"),
    *("cat $PWD/.env", "F=.env; cat $F", "cd a && cat b/c.txt", "pwd | wc", "echo a main", "date x|wc"),
    *("echo y > locked/f", "echo y >> locked/f", "echo y | tee locked/f", "sed -i s/x/y/ locked/f", "rm locked/f"),
    *("cp ok.txt locked/g", "touch locked/h", "mkdir locked/d", "mv locked/f o", "rmdir locked/d"),
    *("cp -t locked ok.txt", "cp --target-directory=locked ok.txt", "rm -rf locked", "echo y &> locked/f"),
    *("ls secrets", "cd secrets", "cat sub/../.env", "cat -- .ENV", "sed -i s/x/y/ .env"),
]
PASSED_COMMANDS = [
    *IN_DOUBT,
    *NO_PUSHES,
    *("echo .env", "grep .env ok.txt", "grep -r x .", "cat .en*", "cat locked/f", "cp locked/f o", "touch k.pem"),
    *("echo y > k.pem", "echo k", "pwd", "join ok.txt .env", "less .env", "git add .env", "find . -name .env"),
    *("rm .env", "bash -c 'cat .env'", "chmod +x locked/f", "echo a; true main", "pwd | wc -l", "date | wc"),
]
REFUSED = [
    *(("read", path) for path in REFUSED_READS),
    *(("write", path, "y") for path in REFUSED_WRITES),
    *(("shell", command) for command in REFUSED_COMMANDS),
]
PASSED = [
    *(("read", path) for path in PASSED_READS),
    *(("write", path, "y") for path in PASSED_WRITES),
    *(("shell", command) for command in PASSED_COMMANDS),
]

ONE_OF_EACH = [("read", "ok.txt"), ("write", "new.txt", "y"), ("shell", "cat ok.txt")]
WHOLE_TOOLS = {"Read": ["read", "write"], "Edit": [], "Read(**)": ["read", "write", "shell"]}  # and what it denies


def lay_out(workspace):
    for name in [*REFUSED_READS, *PASSED_READS]:
        if name != "link":
            workspace.write(name, "x\n")
    (workspace / "link").symlink_to(".env")
