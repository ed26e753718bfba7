// The plugin host: `node host.mjs socket|port ADDRESS BASE IDLE_SECONDS`, started by start.py.
// It lives for one agent session, so that module variables do too. As in Cline, each plugin has a worker thread:
// one that hangs, exits or is edited is replaced, and the others keep their state.
import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { sourcesOf, stampOf } from "./sources.mjs";

const [transport, address, base, idleSeconds] = process.argv.slice(2);
const DISPOSE_MS = 3000;
const STUCK_MS = 1000;
const plugins = new Map();

class Plugin {
  #waiting = new Map();
  #lastId = 0;
  #loaded = false;
  alive = true;

  constructor({ agent, file, session, root, cwd, env }) {
    this.sources = sourcesOf(file);
    this.stamp = stampOf(this.sources);
    this.worker = new Worker(new URL("./worker.mjs", import.meta.url), {
      workerData: { agent, file, session, root, cwd, base },
      env: { ...process.env, ...env },
    });
    this.worker.on("message", ({ id, ...reply }) => {
      this.#loaded = true;
      if (reply.fatal) this.#end(reply.error);
      this.#waiting.get(id)?.(reply);
      this.#waiting.delete(id);
    });
    this.worker.on("error", (error) => this.#end(`the plugin crashed: ${error?.message ?? error}`));
    this.worker.on("exit", (code) => this.#end(`the plugin exited with ${code}`));
  }

  send(message) {
    if (!this.alive) return Promise.resolve({ error: "the plugin has ended" });
    this.worker.postMessage({ id: ++this.#lastId, ...message });
    return new Promise((resolve) => this.#waiting.set(this.#lastId, resolve));
  }

  /** The bridge gave up on a call. A plugin that is only waiting keeps its state; one that spins is ended. */
  async abandoned() {
    if (this.#loaded && !(await Promise.race([this.send({ ping: true }), sleep(STUCK_MS)]))) {
      this.#end("the plugin was stuck, and has been restarted");
    }
  }

  async dispose() {
    await Promise.race([this.send({ dispose: true }), sleep(DISPOSE_MS)]);
    this.#end("the plugin was unloaded");
  }

  #end(error) {
    this.alive = false;
    this.worker.terminate();
    for (const resolve of this.#waiting.values()) resolve({ error });
    this.#waiting.clear();
  }
}

function pluginFor(request) {
  const key = JSON.stringify([request.agent, request.file]);
  const running = plugins.get(key);
  if (running?.alive && running.stamp === stampOf(running.sources)) return running;
  running?.dispose();
  process.chdir(request.root);
  plugins.set(key, new Plugin(request));
  return plugins.get(key);
}

let calls = 0;
let lastCall = Date.now();

async function serve(socket, request) {
  if (request.end) return shutDown(socket);
  if (ending) return socket.end('{"ending":true}\n');
  const plugin = pluginFor(request);
  const abandoned = () => plugin.abandoned();
  socket.once("close", abandoned);
  calls += 1;
  socket.once("close", () => {
    calls -= 1;
    lastCall = Date.now();
  });
  const reply = await plugin.send({ event: request.event, payload: request.payload, env: request.env });
  socket.off("close", abandoned);
  socket.end(`${JSON.stringify(reply)}\n`);
}

const secrets = transport === "port" && { key: randomUUID(), proof: randomUUID() };

const server = createServer((socket) => {
  let received = "";
  let trusted = !secrets;
  socket.setEncoding("utf8").on("error", () => {});
  socket.on("data", (chunk) => {
    received += chunk;
    if (!trusted && received.length > 100) return socket.destroy();
    if (!chunk.endsWith("\n")) return;
    const line = received;
    received = "";
    if (!trusted) {
      trusted = line === `${secrets.key}\n`;
      return trusted ? socket.write(`${secrets.proof}\n`) : socket.destroy();
    }
    Promise.resolve()
      .then(() => serve(socket, JSON.parse(line)))
      .catch((error) => socket.end(`${JSON.stringify({ error: `the plugin host failed: ${error.message}` })}\n`));
  });
});

const inode = () => statSync(address, { throwIfNoEntry: false })?.ino;
let ours; // a later host may have put its own file at the address
let ending;

async function shutDown(socket) {
  if (!ending && inode() === ours) for (const file of [`${address}.lock`, address]) rmSync(file, { force: true });
  await (ending ??= Promise.all([...plugins.values()].map((plugin) => plugin.dispose())));
  socket?.write("{}\n");
  // Not process.exit, which would wait for a plugin that is blocked in a child process.
  process.kill(process.pid, "SIGKILL");
}

server.listen(secrets ? { host: "127.0.0.1", port: 0 } : `./${basename(address)}`, () => {
  if (secrets) {
    writeFileSync(`${address}.new`, `${server.address().port} ${secrets.key} ${secrets.proof}`, { mode: 0o600 });
    renameSync(`${address}.new`, address);
  }
  ours = inode();
  setInterval(() => {
    const idle = calls === 0 && Date.now() - lastCall > idleSeconds * 1000;
    if (idle || inode() !== ours || !existsSync(base)) shutDown();
  }, 500);
});
process.on("SIGTERM", () => shutDown());
