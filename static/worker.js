// The worker's script, built into the page. The first message brings the page's own compiled module and the
// address of its bindings. That module's starter answers until the whole engine is needed, or has arrived.

/** @typedef {Map<string, Blob | string>} Files */
/** @typedef {Record<string, (...args: unknown[]) => unknown>} Exports */

/** @param {string} bindings @param {WebAssembly.Module} [module] @returns {Promise<Exports>} */
async function instantiate(bindings, module) {
  const exports = await import(bindings);
  await exports.default(module && { module_or_path: module });
  return exports;
}

/** A module that is fetched when it is first wanted, and again if that failed. */
class OnDemand {
  /** @type {Exports | undefined} */
  exports;
  /** @type {Promise<void> | undefined} */
  loading;
  failures = 0;

  /** @param {string} address */
  constructor(address) {
    this.address = address;
  }

  load() {
    // A browser remembers an import that failed, so each try has an address of its own.
    this.loading ??= instantiate(this.failures ? `${this.address}?${this.failures}` : this.address).then(
      (exports) => void (this.exports = exports),
      () => {
        this.failures += 1;
        this.loading = undefined;
      },
    );
    return this.loading;
  }
}

/** @param {MessageEvent<[string, WebAssembly.Module]>} event */
self.onmessage = ({ data: [bindings, module] }) => {
  const starting = instantiate(bindings, module);
  // Their folder is named after the page's module, so they can never be of another release.
  const engine = new OnDemand(bindings.replace(/\.js$/, "/engine.js"));
  const renderer = new OnDemand(bindings.replace(/\.js$/, "/renderer.js"));
  let hasHandedOver = false;
  Object.assign(self, { renderJob: (/** @type {Uint8Array} */ job) => renderer.exports?.render(job) });

  /** @param {Uint8Array} request @param {Files} files */
  async function answer(request, files) {
    const starter = await starting;
    if (!hasHandedOver && starter.receive(request, files, engine.exports !== undefined)) {
      if (starter.isInUse() && !engine.failures) engine.load();
      return;
    }
    await engine.load();
    if (!engine.exports) return starter.apologise();
    if (!hasHandedOver) engine.exports.inherit(starter.retire());
    hasHandedOver = true;
    if (engine.exports.needsRenderer(request)) await renderer.load();
    engine.exports.receive(request, files);
  }

  /** @param {MessageEvent<[Uint8Array, Files]>} event */
  self.onmessage = ({ data: [request, files] }) => {
    // An empty answer at once tells the page that the worker is alive.
    self.postMessage([]);
    answer(request, files).catch(reportError);
  };
};
