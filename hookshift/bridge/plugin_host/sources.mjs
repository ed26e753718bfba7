// A plugin's own files, so that an edit of any of them reloads it.
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.[^"'\n]*)["']/g;
const ENDINGS = ["", ".ts", ".js", ".mts", ".mjs", ".json", "/index.ts", "/index.js"];

function stat(file) {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

/** The file that a relative import in `file` means, with or without a suffix. */
export function importedFile(file, name) {
  const path = resolve(dirname(file), name);
  const choices = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
  return choices.find((choice) => stat(choice)?.isFile());
}

export function sourcesOf(entry) {
  const files = new Set([entry]);
  for (const file of files) {
    for (const [, name] of readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)) {
      const found = importedFile(file, name);
      if (found) files.add(found);
    }
  }
  return [...files];
}

export const stampOf = (files) => files.map(stat).map((found) => `${found?.ctimeMs} ${found?.size}`).join();
