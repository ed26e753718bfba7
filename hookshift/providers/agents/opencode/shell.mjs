// The part of Bun's `$` that plugins commonly use, on top of sh.
import { execFile } from "node:child_process";

function quoted(value) {
  if (Array.isArray(value)) return value.map(quoted).join(" ");
  return value?.raw ?? `'${String(value).replaceAll("'", "'\\''")}'`;
}

/** A value stays one word of text, even where the template puts it inside quotes. */
function commandLine(texts, values) {
  let quote = "";
  return texts.reduce((line, text, at) => {
    for (const [mark] of text.matchAll(/\\.|["']/gs)) {
      if (quote === mark || (quote === "'" && mark === "\\'")) quote = "";
      else if (!quote && mark.length === 1) quote = mark;
    }
    return line + text + (at < values.length ? quote + quoted(values[at]) + quote : "");
  }, "");
}

export function $(texts, ...values) {
  const line = commandLine(texts.raw, values);
  const options = { encoding: "buffer", maxBuffer: 2 ** 26 };
  let throws = true;
  let running;
  const run = () =>
    (running ??= new Promise((resolve, reject) => {
      const child = execFile("sh", ["-c", line], options, (error, stdout, stderr) => {
        const exitCode = error ? (Number.isInteger(error.code) ? error.code : 1) : 0;
        const output = { exitCode, stdout, stderr, text: () => `${stdout}`, json: () => JSON.parse(stdout) };
        exitCode && throws ? reject(Object.assign(new Error(`Failed with exit code ${exitCode}`), output)) : resolve(output);
      });
      child.stdin.end();
    }));
  const setting = (change) => (value) => {
    change(value);
    return command;
  };
  const command = {
    then: (...handlers) => run().then(...handlers),
    catch: (handler) => run().catch(handler),
    finally: (handler) => run().finally(handler),
    text: async () => (await run()).text(),
    json: async () => (await run()).json(),
    async *lines() {
      yield* (await run()).text().split("\n");
    },
    quiet: () => command,
    nothrow: setting(() => (throws = false)),
    throws: setting((value) => (throws = value)),
    cwd: setting((cwd) => (options.cwd = cwd)),
    env: setting((env) => (options.env = env)),
  };
  return command;
}
