// Kilo calls a plugin as OpenCode does, and has its own names for the SDK's packages.
import { supplied as forOpenCode } from "../opencode/adapter.mjs";

export { start } from "../opencode/adapter.mjs";

const renamed = Object.entries(forOpenCode).map(([name, values]) => [name.replace("@opencode-ai/", "@kilocode/"), values]);
export const supplied = { ...forOpenCode, ...Object.fromEntries(renamed) };
