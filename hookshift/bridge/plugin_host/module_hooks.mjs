// Lets Node itself load what the agents load: all of TypeScript but decorators, imports without a suffix, JSON, and
// the agent's own packages. The hooks hold for this plugin's thread alone.
import { readFileSync, realpathSync } from "node:fs";
import module from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { exporting, fromTypeScript, isModule, withCommonJsNames, wordsIn } from "./compile.mjs";
import { importedFile } from "./sources.mjs";

const STUB = "hookshift-stub:";
const STUB_MODULE = new URL("./package_stub.mjs", import.meta.url).href;

export const hasModuleHooks = Boolean(module.registerHooks && module.stripTypeScriptTypes);

const textOf = (url) => readFileSync(fileURLToPath(url), "utf8").replace(/^\uFEFF/, "");
const isOwn = (url) => Boolean(url?.startsWith("file:")) && !url.includes("/node_modules/");
const loaded = (format, source) => ({ format, source, shortCircuit: true });

export function registerModuleHooks(supplied) {
  globalThis[Symbol.for(STUB)] = supplied;

  function resolve(specifier, context, next) {
    const { parentURL } = context;
    const file = isOwn(parentURL) && specifier.startsWith(".") && importedFile(fileURLToPath(parentURL), specifier);
    if (file) return { url: pathToFileURL(realpathSync(file)).href, shortCircuit: true };
    try {
      return next(specifier, context);
    } catch (error) {
      if (!Object.hasOwn(supplied, specifier)) throw error;
      return { url: `${STUB}?${new URLSearchParams({ name: specifier, parentURL })}`, shortCircuit: true };
    }
  }

  module.registerHooks({ resolve, load });
}

function load(url, context, next) {
  if (url.startsWith(STUB)) return loaded("module", stubSource(new URL(url).searchParams));
  const isTypeScript = url.startsWith("file:") && /\.[cm]?ts$/.test(url);
  const isImportedJson = url.endsWith(".json") && [...context.conditions].includes("import");
  if (isOwn(url) && isImportedJson && !context.importAttributes?.type) {
    const text = textOf(url);
    return loaded("module", exporting(`JSON.parse(${JSON.stringify(text)})`, Object.keys(JSON.parse(text) ?? {})));
  }
  if (!isTypeScript && !(isOwn(url) && /\.m?js$/.test(url))) return next(url, context);
  const source = textOf(url);
  const code = isTypeScript ? fromTypeScript(source) : source;
  // The text decides, as in the agents, and not the nearest package.json.
  if (isModule(source)) return loaded("module", withCommonJsNames(code));
  return isTypeScript ? loaded("commonjs", code) : next(url, context);
}

/** A module has to list its exports, so a stub has one for every word in the file that imports it. */
function stubSource(query) {
  const name = JSON.stringify(query.get("name"));
  const stub = `packageStub(${name}, globalThis[Symbol.for("${STUB}")][${name}])`;
  const words = wordsIn(textOf(query.get("parentURL")));
  return `import { packageStub } from ${JSON.stringify(STUB_MODULE)};\n${exporting(stub, words)}`;
}
