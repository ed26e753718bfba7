#!/bin/sh
# Converts the Cline hooks in examples/cline in a scratch folder, and shows the guard at work.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/cline/." "$scratch"
cd "$scratch"

show() {
    printf '\n$ %s\n' "$1"
    sh -c "$1"
}

show "hookshift convert --from cline --to claude-code,gemini-cli"
show "hookshift try --as claude-code --shell 'git push --force'"
show "hookshift try --as gemini-cli --shell 'git push --force'"
show "hookshift try --as gemini-cli --shell 'git status'"
