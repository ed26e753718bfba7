// Stands in for a package that the plugin's own agent would provide, and that is not installed here.
// Plugins mostly use those to declare tools and schemas, which no hook carries, so while a plugin loads any use is
// inert. Once hooks run, a use throws: a guard must never decide on a made-up value.
let loading = true;

export const hooksBegin = () => {
  loading = false;
};

function inert(path, name) {
  const used = (value) => {
    if (loading) return value();
    throw new Error(`it uses ${path} from ${name}, which is not installed; run npm install ${name}`);
  };
  const another = () => used(() => inert(path, name));
  return new Proxy(function () {}, {
    get(target, key) {
      if (key === "prototype") return target.prototype;
      if (key === Symbol.toPrimitive) return () => used(() => "");
      return key === "then" || typeof key === "symbol" ? undefined : another();
    },
    apply: another,
    construct: another,
  });
}

export function standIn(name, known) {
  const [scope, inner] = name.split("/");
  const installable = scope.startsWith("@") ? `${scope}/${inner}` : scope;
  return new Proxy(
    { __esModule: true, ...known },
    { get: (values, key) => (key in values || key === "then" ? values[key] : inert(String(key), installable)) },
  );
}

/** For a tool or schema helper that only returns what it is given. */
export const identity = (value) => value;

/** An API whose other methods do nothing, at any depth. */
export function lenient(known = {}) {
  const nothing = Object.assign(() => {}, known);
  return new Proxy(nothing, {
    get: (_, key) => (key in known ? known[key] : key === "then" || typeof key === "symbol" ? undefined : lenient()),
  });
}
