// Calls a Cline plugin as Cline does. The answer is the value that its hook returns.
import { basename } from "node:path";
import { identity, lenient } from "../../../bridge/plugin_host/package_stub.mjs";

const sdk = { createTool: identity };
export const supplied = {
  ...Object.fromEntries(["core", "sdk", "shared", "agents", "llms"].map((name) => [`@cline/${name}`, sdk])),
  zod: {},
};

export async function start(module, { session, root, cwd, record }) {
  const plugin = [module.default, module.plugin].find((each) => each?.hooks || each?.setup || each?.manifest);
  if (!plugin) throw new Error("it exports no plugin object, as default or as `plugin`");
  const disposers = [];
  const emitEvent = (name, payload) => void record({ emit: { name, payload } });
  globalThis.__clinePluginHost = { emitEvent };
  await plugin.setup?.(lenient(), {
    session: { sessionId: session },
    client: { name: "hookshift", platform: "cli", isMultiRoot: false },
    user: {},
    workspaceInfo: { rootPath: root, hint: basename(root) },
    cwd,
    logger: { debug: console.debug, log: console.log, error: console.error },
    telemetry: lenient(),
    emitEvent,
    onDispose: (callback) => void disposers.push(callback),
  });

  async function dispose() {
    for (const callback of disposers.splice(0)) await callback();
  }

  async function call(event, payload) {
    if (event === "onDispose") return dispose();
    const hook = plugin.hooks?.[event.split(".")[0]];
    const returned = await hook?.(payload);
    if (returned && typeof returned === "object") record(returned);
  }

  return { call, dispose };
}
