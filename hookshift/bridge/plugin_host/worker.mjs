// One plugin's thread. Its agent's adapter calls the plugin, and records what the plugin returns and does.
import { AsyncLocalStorage } from "node:async_hooks";
import { parentPort, workerData } from "node:worker_threads";
import { load } from "./loader.mjs";
import { advice, hooksBegin } from "./package_stub.mjs";

const PRINTED_LIMIT = 16_000;
const current = new AsyncLocalStorage();

// What a plugin prints goes with the reply of the call that printed it, apart from the answer.
for (const stream of [process.stdout, process.stderr]) {
  stream.write = (chunk, ...rest) => {
    const call = current.getStore();
    if (call) call.printed = (call.printed + chunk).slice(-PRINTED_LIMIT);
    rest.find((each) => typeof each === "function")?.();
    return true;
  };
}
// A promise that the plugin left unawaited does not cost it its state.
process.on("unhandledRejection", (error) => console.error(error));

const describe = (error) => String(error?.message ?? error);

async function start() {
  const [agent, dialect] = workerData.agent.replaceAll("-", "_").split("/");
  const adapter = await import(`../../providers/agents/${agent}/adapter${dialect ? `_${dialect}` : ""}.mjs`);
  const module = await load(workerData.file, workerData.base, adapter.supplied);
  /** Adds to the answer of the call that is running. */
  const record = (part) => Object.assign(current.getStore()?.answer ?? {}, part);
  const plugin = await adapter.start(module, { ...workerData, record, describe });
  hooksBegin();
  return plugin;
}

const starting = start();
starting.then(
  () => parentPort.postMessage({}),
  (error) => {
    const cause = describe(error);
    const fix = cause.includes("npm install") ? "" : advice();
    parentPort.postMessage({ fatal: true, error: `the plugin did not load: ${cause}${fix}` });
  },
);

parentPort.on("message", async ({ id, ping, dispose, event, payload, env }) => {
  if (ping) return parentPort.postMessage({ id });
  const plugin = await starting.catch(() => {});
  if (!plugin) return;
  Object.assign(process.env, env);
  const call = { answer: {}, printed: "" };
  try {
    await current.run(call, () => (dispose ? plugin.dispose() : plugin.call(event, payload)));
    parentPort.postMessage({ id, ...JSON.parse(JSON.stringify(call)) });
  } catch (error) {
    parentPort.postMessage({ id, error: `the plugin threw: ${describe(error)}` });
  }
});
