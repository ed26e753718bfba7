// Calls an OpenCode plugin as OpenCode does, and records what it changes, throws and asks of the client.
import { isDeepStrictEqual } from "node:util";
import { inert, lenient } from "../../../bridge/plugin_host/package_stub.mjs";
import { $ } from "./shell.mjs";

const sdk = { tool: Object.assign((definition) => definition, { schema: inert("tool.schema", "@opencode-ai/plugin") }) };
export const supplied = {
  "@opencode-ai/plugin": sdk,
  "@opencode-ai/plugin/tool": sdk,
  "@opencode-ai/sdk": {},
  bun: { $ },
};

export async function start(module, { root, cwd, record, describe }) {
  const exported = [module.default, ...Object.values(module)].map((each) => each?.server ?? each);
  const factories = new Set(exported.filter((each) => typeof each === "function"));
  if (!factories.size) throw new Error("it exports no plugin function");
  const send = async ({ body }) => void record({ send: body });
  const client = lenient({
    session: lenient({ prompt: send, promptAsync: send, abort: async () => void record({ abort: true }) }),
    postSessionIdPermissionsPermissionId: async (respond) => void record({ respond }),
    app: lenient({ log: async ({ body }) => console.error(body?.message) }),
    tui: lenient({ showToast: async ({ body }) => console.error(body?.message) }),
  });
  const context = { client, $, directory: cwd, worktree: root, project: { id: "global", worktree: root } };
  const plugins = [];
  for (const factory of factories) plugins.push((await factory(context)) ?? {});

  let disposed = false;
  async function dispose() {
    if (disposed) return;
    disposed = true;
    for (const plugin of plugins) await plugin.dispose?.();
  }

  async function call(event, { input, output, ...bus }) {
    if (event === "dispose") return dispose();
    const before = structuredClone(output);
    const { args, parts } = output ?? {}; // OpenCode ignores a new object in place of these
    try {
      for (const plugin of plugins) await (bus.event ? plugin.event?.(bus) : plugin[event]?.(input, output));
    } catch (error) {
      return record({ throw: describe(error) });
    }
    if (args && !isDeepStrictEqual(args, before.args)) record({ args });
    if (parts && !isDeepStrictEqual(parts, before.parts)) record({ parts });
    if (event === "tool.execute.after") record({ output });
  }

  return { call, dispose };
}
