// Stands in for a package that the plugin's own agent would provide, and that is not installed here.
// Plugins mostly use those to declare tools and schemas, which no hook carries, so while a plugin loads a call is
// inert. Once hooks run it throws, as a conversion to text always does: a guard must never decide on a made-up value.
let loading = true;
const used = new Set();

/** JavaScript itself asks for these keys, to see whether a value is a promise, an iterable and so on. */
const isProbe = (key) => key === "then" || typeof key === "symbol";

/** What may mend a plugin that failed to load. */
export const advice = () => (used.size ? `; it may need npm install ${[...used].join(" ")}` : "");

export const hooksBegin = () => {
  loading = false;
};

export function inert(path, name) {
  const refuse = () => {
    throw new Error(`it uses ${path} from ${name}, which is not installed; run npm install ${name}`);
  };
  const another = () => (loading ? inert(path, name) : refuse());
  return new Proxy(function () {}, {
    get(target, key) {
      if (key === "prototype") return target.prototype;
      if (key === Symbol.toPrimitive) return refuse;
      return isProbe(key) ? undefined : another();
    },
    apply: another,
    construct: another,
  });
}

export function packageStub(name, known) {
  const [scope, inner] = name.split("/");
  const installable = scope.startsWith("@") ? `${scope}/${inner}` : scope;
  const get = (values, key) => {
    if (key in values || isProbe(key)) return values[key];
    used.add(installable);
    return inert(key, installable);
  };
  return new Proxy({ __esModule: true, ...known }, { get });
}

/** For a tool or schema helper that only returns what it is given. */
export const identity = (value) => value;

/** An API whose other methods do nothing, at any depth. */
export function lenient(known = {}) {
  const nothing = Object.assign(() => {}, known);
  return new Proxy(nothing, {
    get: (_, key) => (key in known || isProbe(key) ? known[key] : lenient()),
  });
}
