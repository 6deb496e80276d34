// Makes the page's workers. The first is started here, so that the engine downloads beside the page's module.

/** @typedef {Map<string, Blob | string>} Files */
/** @typedef {Record<string, (...args: unknown[]) => unknown>} Exports */

/**
 * All that a worker runs. It gets there as text, so it can use nothing from outside itself.
 *
 * @param {string} folder The address of the folder that holds the engine and the renderer.
 */
function runWorker(folder) {
  /** @param {string} address @returns {Promise<Exports>} */
  async function instantiate(address) {
    const exports = await import(address);
    await exports.default();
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

  const engine = new OnDemand(`${folder}/engine.js`);
  const renderer = new OnDemand(`${folder}/renderer.js`);
  Object.assign(self, { renderJob: (/** @type {Uint8Array} */ job) => renderer.exports?.render(job) });
  engine.load();

  /** @param {[Uint8Array, Files, boolean]} message */
  async function answer([request, files, needsRenderer]) {
    await engine.load();
    if (!engine.exports) return self.postMessage("not loaded");
    if (needsRenderer) await renderer.load();
    engine.exports.receive(request, files);
  }

  self.onmessage = ({ data }) => {
    self.postMessage("alive");
    answer(data).catch(reportError);
  };
}

{
  // The build puts the modules' hash in this name, so what the folder holds can never be of another release.
  const folder = new URL("modules-HASH", document.baseURI).href;
  const text = `(${runWorker})(${JSON.stringify(folder)})`;
  const script = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  const waiting = [new Worker(script)];
  waiting[0].onerror = () => void waiting.pop();
  Object.assign(window, { startWorker: () => waiting.pop() ?? new Worker(script) });
}
