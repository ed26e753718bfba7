// Calls a plugin for OpenCode 2 as that does, and records what it changes, throws and asks of its context.
import { AsyncResource } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import { identity, lenient } from "../../../bridge/plugin_host/package_stub.mjs";
import { supplied as forOpenCode1 } from "./adapter.mjs";

// A plugin that serves both releases imports the packages of both.
export const supplied = { ...forOpenCode1, "@opencode/plugin": { Plugin: { define: identity } } };

/** A stream of events. `deliver` returns once the reader has dealt with one, which it shows by asking for the next. */
class Subscription {
  #give;
  #dealtWith;
  #hasEnded = false;

  constructor({ types, signal } = {}) {
    this.types = types;
    signal?.addEventListener("abort", () => this.return());
  }

  [Symbol.asyncIterator]() {
    return this;
  }

  next() {
    this.#dealtWith?.();
    return this.#hasEnded ? Promise.resolve({ done: true }) : new Promise((resolve) => (this.#give = resolve));
  }

  async return() {
    this.#hasEnded = true;
    this.#give?.({ done: true });
    this.#dealtWith?.();
    return { done: true };
  }

  async deliver(value) {
    if (this.#hasEnded || !this.#give || (this.types && !this.types.includes(value.type))) return;
    await new Promise((resolve) => {
      this.#dealtWith = resolve;
      this.#give({ done: false, value });
    });
  }
}

export async function start(module, { root, cwd, record: recordForCall, describe }) {
  const definition = module.default?.default ?? module.default ?? module;
  if (typeof definition.setup !== "function") throw new Error("its default export has no setup function");
  const callbacks = new Map();
  const subscriptions = [];
  const stored = new Map();
  let recordForEvent; // a subscriber's loop began before the call that it now works for
  let delivering = Promise.resolve();

  const record = (part) => void (recordForEvent ?? recordForCall)(part);
  const send = async ({ text, resume }) => record({ send: { parts: [{ type: "text", text }], noReply: resume === false } });
  const approve = (effect, message) => record({ approval: { effect, message } });
  const hookIn = (domain) => async (name, callback) => {
    const registered = callbacks.get(`${domain}.${name}`) ?? new Set();
    callbacks.set(`${domain}.${name}`, registered.add(callback));
    return { dispose: async () => void registered.delete(callback) };
  };
  const subscribe = (options) => {
    subscriptions.push(new Subscription(options));
    return subscriptions.at(-1);
  };
  const location = { directory: cwd, project: { id: "global", directory: root, canonical: root } };
  const context = lenient({
    location,
    options: {},
    app: { name: "cli", version: "2.2.5", channel: "latest" },
    tool: lenient({ hook: hookIn("tool") }),
    shell: lenient({ hook: hookIn("shell") }),
    session: lenient({
      hook: hookIn("session"),
      prompt: send,
      synthetic: send,
      interrupt: async () => record({ abort: true }),
      get: async ({ sessionID }) => ({ id: sessionID, location }),
      context: async () => [],
    }),
    permission: lenient({
      hook: hookIn("permission"),
      assert: async ({ action, resources }) => approve("ask", `${action}: ${resources.join(", ")}`),
      reply: async ({ decision, message }) => approve(decision === "reject" ? "deny" : "allow", message),
    }),
    event: { subscribe },
    storage: lenient({
      get: async (key) => stored.get(key),
      set: async (key, value) => void stored.set(key, value),
      remove: async (key) => void stored.delete(key),
    }),
  });
  let cleanUp = await definition.setup(context);

  async function dispose() {
    const once = cleanUp;
    cleanUp = undefined;
    if (typeof once === "function") await once();
  }

  function publish(event) {
    const bound = AsyncResource.bind(recordForCall);
    return (delivering = delivering.then(async () => {
      recordForEvent = bound;
      for (const subscription of subscriptions) await subscription.deliver(event);
      recordForEvent = undefined;
    }));
  }

  async function call(hook, { event }) {
    if (hook === "dispose") return dispose();
    if (hook.startsWith("event.")) return publish(event);
    const before = structuredClone(event);
    try {
      for (const callback of callbacks.get(hook) ?? []) await callback(event);
    } catch (error) {
      return recordForCall({ throw: describe(error) });
    }
    const change = Object.fromEntries(Object.entries(event).filter(([key, value]) => !isDeepStrictEqual(value, before[key])));
    if (change.error) change.error = { message: describe(change.error) };
    // Of a result, the part that it has left alone says nothing.
    if (change.result && isDeepStrictEqual(change.result.content, before.result?.content)) {
      change.result = { output: change.result.output };
    }
    recordForCall({ change });
  }

  return { call, dispose };
}
