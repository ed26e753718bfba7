from hookshift.providers.catalogue import agent_names
from hookshift.providers.registry import provider_names

AGENTS = tuple(agent_names())
NAMES = tuple(provider_names())
