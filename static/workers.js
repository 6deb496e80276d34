// Makes the page's workers. The first is started here, so that it is ready by the time the page's module is.

/** @typedef {Map<string, Blob | string>} Files */
/** @typedef {Record<string, (...args: unknown[]) => unknown>} Exports */

/**
 * All that a worker runs. It gets there as text, so it can use nothing from outside itself.
 *
 * Its first message brings the page's own compiled module, whose starter answers until the whole engine is needed,
 * or has arrived.
 *
 * @param {{bindings: string, needsEngine: boolean}} settings
 */
function runWorker({ bindings, needsEngine }) {
  /** @param {string} address @param {WebAssembly.Module} [module] @returns {Promise<Exports>} */
  async function instantiate(address, module) {
    const exports = await import(address);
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

  // Their folder is named after the page's module, so they can never be of another release.
  const engine = new OnDemand(bindings.replace(/\.js$/, "/engine.js"));
  const renderer = new OnDemand(bindings.replace(/\.js$/, "/renderer.js"));
  let hasHandedOver = false;
  Object.assign(self, { renderJob: (/** @type {Uint8Array} */ job) => renderer.exports?.render(job) });
  if (needsEngine) engine.load();

  /** @param {Exports} starter @param {Uint8Array} request @param {Files} files */
  async function answer(starter, request, files) {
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

  /** @param {MessageEvent<WebAssembly.Module>} event */
  self.onmessage = ({ data: module }) => {
    const starting = instantiate(bindings, module);
    /** @param {MessageEvent<[Uint8Array, Files]>} event */
    self.onmessage = ({ data: [request, files] }) => {
      // An empty answer at once tells the page that the worker is alive.
      self.postMessage([]);
      starting.then((starter) => answer(starter, request, files)).catch(reportError);
    };
  };
}

{
  const bindings = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=modulepreload]")).href;
  /** @param {boolean} needsEngine */
  const script = (needsEngine) => {
    const text = `(${runWorker})(${JSON.stringify({ bindings, needsEngine })})`;
    return URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  };
  const usualScript = script(false);
  // Only the engine can read a link, so it then downloads beside the page's module.
  const waiting = [new Worker(location.hash ? script(true) : usualScript)];
  waiting[0].onerror = () => void waiting.pop();
  Object.assign(window, { startWorker: () => waiting.pop() ?? new Worker(usualScript) });
}
