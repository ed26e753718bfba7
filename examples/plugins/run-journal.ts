// Appends one line to runs.jsonl in the workspace for each run: when it began, how it ended and how long it took.
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { AgentPlugin } from "@cline/core";

let journal: string | undefined;
let startedAt: number | undefined;

const plugin: AgentPlugin = {
  name: "run-journal",
  manifest: { capabilities: ["hooks"] },
  setup(_api, ctx) {
    const root = ctx.workspaceInfo?.rootPath;
    if (root) journal = join(root, "runs.jsonl");
  },
  hooks: {
    // A subagent's run lies inside the main one, and gets no line of its own.
    beforeRun({ snapshot }) {
      if (!snapshot.parentAgentId) startedAt = Date.now();
      return undefined;
    },
    async afterRun({ snapshot, result }) {
      if (snapshot.parentAgentId || !journal || startedAt === undefined) return;
      const line = {
        started: new Date(startedAt).toISOString(),
        status: result.status,
        durationMs: Date.now() - startedAt,
      };
      await appendFile(journal, `${JSON.stringify(line)}\n`);
    },
  },
};

export default plugin;
