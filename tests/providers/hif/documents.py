from tests.workspace import GUARD


def hif(workspace, *hooks, file="hooks.json"):
    return workspace.write(file, {"spec": "hooks/0.1", "hooks": list(hooks)})


def hook(command, event="before_tool_execute", handler=None, **fields):
    handler = {"type": "command", "command": command, **(handler or {})}
    return {"event": event, "handler": handler, "blocking": True, **fields}


def guard(workspace, folder=".", **fields):
    workspace.write(f"{folder}/guard.py", GUARD, executable=True)
    return hook("./guard.py", **fields)
