"""Reads a `.env` file."""

from __future__ import annotations


def dotenv_variables(text: str) -> dict[str, str]:
    """By the rules of the npm package dotenv, which the agents use."""
    variables = {}
    rest = text.replace("\r\n", "\n").replace("\r", "\n")
    while rest:
        line, _, rest = rest.partition("\n")
        name, equals, value = line.strip().removeprefix("export ").partition("=")
        if not equals or name.startswith("#"):
            continue
        value = value.strip()
        quote, onward = value[:1], f"{value[1:]}\n{rest}"
        if quote in ("'", '"', "`") and quote in onward:
            value, _, after = onward.replace("\\" + quote, "\0").partition(quote)
            rest = after.partition("\n")[2].replace("\0", "\\" + quote)
            value = value.replace("\0", "\\" + quote)
            value = value.replace("\\n", "\n") if quote == '"' else value
        else:
            value = value.partition("#")[0].strip()
        variables[name.strip()] = value
    return variables
