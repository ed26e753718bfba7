"""Lays an agent's program out on the fixture `machine` as its installer does."""

PROGRAM = '#!/bin/sh\ntouch "$HOME/started"\n'


def link(machine, command, program):
    (machine / "bin").mkdir(exist_ok=True)
    (machine / "bin" / command).symlink_to(machine.write(program, PROGRAM, executable=True))


def npm_install(machine, command, package, version):
    machine.write(f"lib/node_modules/{package}/package.json", {"name": package, "version": version})
    machine.write(f"lib/node_modules/{package}/dist/package.json", {"type": "module"})
    link(machine, command, f"lib/node_modules/{package}/dist/cli.js")
