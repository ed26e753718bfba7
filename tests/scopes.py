"""How the tests carry an agent that has user scope only.

A test sets a project up as for any agent. `Workspace` then does what the agent's user would: it links the project
into the test's throw-away home, where `Workspace.fire` and the live `turn` look for that agent's hooks.
A test that is about the files which an agent has in a project takes its agents from `in_projects`.
"""

from hookshift.providers.catalogue import agents

USER_SCOPE_ONLY = tuple(each.name for each in agents() if not each.has_project_scope)
# A manifest needs a target. No agent that the tests run loads the files of this one.
STAND_IN = "windsurf"
LINKED = "project"  # the project's name as a pack


def scope_of(agent):
    return "user" if agent in USER_SCOPE_ONLY else "project"


def scope_flags(agent):
    return ("--scope", scope_of(agent))


def name_in(agent, hook):
    """The name under which a hook of the project is installed."""
    return f"{LINKED}/{hook}" if agent in USER_SCOPE_ONLY else hook


def in_projects(names):
    return [name for name in names if name not in USER_SCOPE_ONLY]
