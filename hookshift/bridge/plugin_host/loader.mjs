// Imports an unchanged plugin: through jiti where it is installed, else with Node alone.
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { hasModuleHooks, registerModuleHooks } from "./module_hooks.mjs";
import { packageStub } from "./package_stub.mjs";

const LOADER_ERROR = /^ERR_(MODULE_NOT_FOUND|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_|INVALID_TYPESCRIPT)/;

function findJiti(...starts) {
  for (const start of starts) {
    try {
      const { createJiti } = createRequire(start)("jiti");
      if (createJiti) return createJiti;
    } catch {
      // Not installed there.
    }
  }
}

/** `supplied` maps each package that the plugin's own agent provides to the values that we can provide in its place. */
export async function load(file, base, supplied) {
  const createJiti = findJiti(join(base, ".hookshift/package.json"), file);
  if (!createJiti) return loadAlone(file, base, supplied);
  const plain = createJiti(file);
  const absent = Object.keys(supplied).filter((name) => !plain.esmResolve(name, { try: true }));
  const virtualModules = Object.fromEntries(absent.map((name) => [name, packageStub(name, supplied[name])]));
  // No cache on disk: jiti's falls back to a folder that other users can write to.
  return createJiti(file, { virtualModules, fsCache: false, interopDefault: true }).import(file);
}

async function loadAlone(file, base, supplied) {
  if (hasModuleHooks) registerModuleHooks(supplied);
  try {
    return await import(pathToFileURL(file));
  } catch (error) {
    const jitiMayHelp = LOADER_ERROR.test(error?.code) || ["SyntaxError", "ReferenceError"].includes(error?.name);
    if (!jitiMayHelp || (hasModuleHooks && error.code === "ERR_MODULE_NOT_FOUND")) throw error;
    const folder = base === homedir() ? "~/.hookshift" : ".hookshift";
    const cause = error.message.split("\n")[0].slice(0, 300);
    throw new Error(`Node ${process.versions.node} needs jiti for it; run npm install --prefix ${folder} (${cause})`);
  }
}
