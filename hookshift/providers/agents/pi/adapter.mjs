// Calls a Pi extension as Pi does in print mode, and records what it returns, changes and asks of Pi.
import { execFile } from "node:child_process";
import { isDeepStrictEqual } from "node:util";
import { identity, lenient } from "../../../bridge/plugin_host/package_stub.mjs";

const isTool = (name, event) => event.toolName === name;
const sdk = { defineTool: identity, isToolCallEventType: isTool };
for (const tool of ["Bash", "Read", "Write", "Edit", "Grep", "Find", "Ls"]) {
  sdk[`is${tool}ToolResult`] = (event) => isTool(tool.toLowerCase(), event);
}
export const supplied = { typebox: {}, "@sinclair/typebox": {} };
for (const owner of ["@earendil-works", "@mariozechner"]) {
  for (const name of ["coding-agent", "agent-core", "ai", "tui"]) supplied[`${owner}/pi-${name}`] = sdk;
}

const exec = (cwd) => (command, args, options) =>
  new Promise((resolve) => {
    const child = execFile(command, args, { cwd, maxBuffer: 2 ** 26, ...options }, (error, stdout, stderr) => {
      const code = error ? (Number.isInteger(error.code) ? error.code : 1) : 0;
      resolve({ stdout, stderr, code, killed: Boolean(error?.killed) });
    });
    child.stdin?.end();
  });

export async function start(module, { cwd, record, describe }) {
  const factory = module.default;
  if (typeof factory !== "function") throw new Error("its default export is not a function");
  const handlers = [];
  const flags = new Map();
  await factory(
    lenient({
      on: (type, handler) => void handlers.push({ type, handler }),
      exec: exec(cwd),
      sendMessage: (send, options) => void record({ send, turn: options?.triggerTurn }),
      sendUserMessage: (content) => void record({ send: { content }, turn: true }),
      registerFlag: (name, options) => void flags.set(name, options?.default),
      getFlag: (name) => flags.get(name),
      getActiveTools: () => [],
      getAllTools: () => [],
    }),
  );

  const context = (given) =>
    lenient({
      cwd: given.cwd,
      mode: "print",
      hasUI: false,
      signal: undefined,
      model: given["model.id"] ? { id: given["model.id"] } : undefined,
      ui: lenient({ confirm: async () => false, notify: (notify) => void record({ notify }) }),
      sessionManager: lenient({
        getSessionId: () => given["sessionManager.getSessionId()"],
        getSessionFile: () => given["sessionManager.getSessionFile()"] || undefined,
        getEntries: () => [],
        getBranch: () => [],
      }),
      abort: () => void record({ abort: true }),
    });

  let last = { cwd };
  let ended = false;

  async function call(_, { event, ctx }) {
    last = ctx;
    ended = event.type === "session_shutdown";
    const { input } = event; // Pi ignores a new object in its place
    const before = structuredClone(input);
    let returned = {};
    for (const { handler } of handlers.filter(({ type }) => type === event.type)) {
      try {
        const value = await handler(event, context(ctx));
        returned = { ...returned, ...(value?.action === "continue" ? {} : value) };
      } catch (error) {
        record({ throw: describe(error) });
        if (event.type === "tool_call") return;
      }
      if (returned.block || returned.cancel || returned.action === "handled") break;
      for (const key of ["text", "content", "systemPrompt", "entries"]) if (key in returned) event[key] = returned[key];
    }
    record({ return: returned });
    if (event.type === "tool_call" && !isDeepStrictEqual(input, before)) record({ input });
  }

  const dispose = () => ended || call("", { event: { type: "session_shutdown", reason: "quit" }, ctx: last });
  return { call, dispose };
}
