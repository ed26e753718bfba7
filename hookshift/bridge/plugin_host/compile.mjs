// Turns a plugin's file into a module that Node accepts, as the agents' own loaders would read it.
import module from "node:module";

const IMPORT = /^import\s+(?:([\w$]+)\s*,?\s*)?(?:\{([^}]*)\}|\*\s*as\s+([\w$]+))?\s*from\s*(["'][^"'\n]+["']);?/gm;
const EXPORTED_TYPE = /^\s*export\s+(?:declare\s+)?(?:interface|type)\s+([\w$]+)/gm;
const EXPORT_LIST = /^\s*export\s+(type\s*)?\{([^}]*)\}/gm;
const OWN_EXPORT_LIST = /^export \{([^}]*)\};/gm;
const TYPE_DECLARATION = /\b(interface|type)\s+([\w$]+|\{[^}]*\})/g;
const COMMENT = /^\s*(\/\/.*|\/\*[\s\S]*?\*\/)/gm;
const COMMONJS_NAMES = {
  require: 'process.getBuiltinModule("module").createRequire(import.meta.url)',
  __filename: "import.meta.filename",
  __dirname: "import.meta.dirname",
};

export const wordsIn = (code) => new Set(code.match(/[A-Za-z_$][\w$]*/g));
export const isModule = (code) => /(^|[;}])\s*(import\s*[\w${*"']|export\s*[\w{*])/m.test(code.replace(/\bexports\b/g, ""));
const items = (list) => list.split(",").map((item) => item.trim()).filter(Boolean);
const lastWord = (item) => item.split(/\s+/).at(-1);

export function fromTypeScript(source) {
  const code = withoutUnusedImports(withoutListedTypes(source, withoutTypes(source)));
  return isModule(source) ? code + typeExports(source, code) : code;
}

function withoutTypes(source) {
  try {
    return module.stripTypeScriptTypes(source, { mode: "transform" });
  } catch (error) {
    if (error.code !== "ERR_INVALID_ARG_VALUE") throw error;
    return module.stripTypeScriptTypes(source); // this Node cannot compile an enum
  }
}

/** Node keeps a type's name in `export { Name }`, where it then names nothing. */
function withoutListedTypes(source, code) {
  const types = wordsIn(source.match(TYPE_DECLARATION)?.join(" ") ?? "");
  const values = wordsIn(code.replace(OWN_EXPORT_LIST, "").replace(COMMENT, ""));
  const isValue = (name) => values.has(name) || !types.has(name);
  const kept = (list) => items(list).filter((item) => isValue(item.split(/\s+/)[0]));
  return code.replace(OWN_EXPORT_LIST, (statement, list) => `export { ${kept(list)} };`);
}

/** Node keeps an import that only named types, and then fails to find them. */
function withoutUnusedImports(code) {
  const used = wordsIn(code.replace(IMPORT, "").replace(COMMENT, ""));
  return code.replace(IMPORT, (statement, first, list, whole, from) => {
    const named = items(list ?? "").filter((item) => used.has(lastWord(item)));
    const parts = [used.has(first) && first, used.has(whole) && `* as ${whole}`, named.length && `{ ${named} }`];
    const kept = parts.filter(Boolean);
    return kept.length ? `import ${kept} from ${from};` : "";
  });
}

/** Another file may pass a type on with a plain `export { Name } from`, so each needs some value. */
function typeExports(source, code) {
  const types = new Set([...source.matchAll(EXPORTED_TYPE)].map((found) => found[1]));
  for (const [, , list] of source.matchAll(EXPORT_LIST)) items(list).forEach((item) => types.add(lastWord(item)));
  const values = wordsIn(code.match(/^export\s+(\{[^}]*\}|[^=({\n]*)/gm)?.join(" ") ?? "");
  const names = [...types].filter((name) => /^[\w$]+$/.test(name) && !values.has(name));
  return `\nlet __type; export { ${names.map((name) => `__type as ${name}`)} };`;
}

export function withCommonJsNames(code) {
  const used = wordsIn(code);
  const declares = (name) => new RegExp(`\\b(const|let|var|function)\\s+${name}\\b|^import\\b.*\\b${name}\\b.*\\bfrom\\b`, "m");
  const missing = Object.keys(COMMONJS_NAMES).filter((name) => used.has(name) && !declares(name).test(code));
  return missing.map((name) => `const ${name} = ${COMMONJS_NAMES[name]};`).join("") + code.replace(/^#!.*/, "");
}

/** A module whose default export is the expression, and which also exports these members of it. */
export function exporting(expression, names) {
  const members = [...names].filter((name) => name !== "default" && name !== "then").map((name) => JSON.stringify(name));
  const exports = members.map((name, at) => `const member${at} = whole[${name}]; export { member${at} as ${name} };`);
  return [`const whole = ${expression}; export default whole;`, ...exports].join("\n");
}
