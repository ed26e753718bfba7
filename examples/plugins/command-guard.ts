// Refuses destructive shell commands, one call at a time: the model reads the reason, and the run goes on.
import type { AgentPlugin } from "@cline/core";

const DESTRUCTIVE: [RegExp, string][] = [
  [/\brm\s+(?:[^;&|]*\s)?(?:-[a-zA-Z]*[rR]|--recursive)/, "deletes a folder and all that is in it"],
  [/\bgit\s+push\b[^;&|]*\s(?:--force(?![\w-])|-f\b|\+\S)/, "overwrites the remote's history"],
  [/\bgit\s+(?:reset\s[^;&|]*--hard|clean\s[^;&|]*-[a-z]*f)/, "throws away uncommitted work"],
  [/\bmkfs\b|\bdd\s[^;&|]*\bof=\/dev\//, "overwrites a disk"],
];

/** run_commands also takes one string, a bare list, and `{ command, args }`. */
function commandsIn(input: unknown): string[] {
  if (typeof input === "string") return [input];
  if (!input || typeof input !== "object") return [];
  const { command, args } = input as { command?: unknown; args?: unknown };
  const line = Array.isArray(args) ? [[command, ...args].join(" ")] : [];
  return [...line, ...Object.values(input).flatMap(commandsIn)];
}

const plugin: AgentPlugin = {
  name: "command-guard",
  manifest: { capabilities: ["hooks"] },
  hooks: {
    beforeTool({ toolCall, input }) {
      if (toolCall.toolName !== "run_commands") return undefined;
      for (const command of commandsIn(input)) {
        const found = DESTRUCTIVE.find(([pattern]) => pattern.test(command));
        if (found) return { skip: true, reason: `Refused: \`${command}\` ${found[1]}. Ask the user to run it.` };
      }
      return undefined;
    },
  },
};

export default plugin;
