// The worker's script, built into the page. The first message brings the page's own compiled module and the
// address of its bindings. That module's starter answers until the whole engine is needed, or has arrived.

/** @typedef {Map<string, Blob | string>} Files */
/** @typedef {{ receive(request: Uint8Array, files: Files): void, inherit(load?: Uint8Array): void }} Engine */

/** @param {string} bindings @param {WebAssembly.Module} [module] */
async function instantiate(bindings, module) {
  const exports = await import(bindings);
  await exports.default(module && { module_or_path: module });
  return exports;
}

/** @param {MessageEvent<[string, WebAssembly.Module]>} event */
self.onmessage = ({ data: [bindings, module] }) => {
  const starting = instantiate(bindings, module);
  /** @type {Promise<void> | undefined} */
  let loading;
  /** @type {Engine | undefined} */
  let engine;
  let hasHandedOver = false;
  let failures = 0;

  // The engine's folder is named after the page's module, so the two can never be of different releases. A browser
  // remembers an import that failed, so each try has an address of its own.
  const load = () =>
    (loading ??= instantiate(bindings.replace(/\.js$/, `/engine.js${failures ? `?${failures}` : ""}`)).then(
      (exports) => void (engine = exports),
      () => {
        failures += 1;
        loading = undefined;
      },
    ));

  /** @param {Uint8Array} request @param {Files} files */
  async function answer(request, files) {
    const starter = await starting;
    if (!hasHandedOver && starter.receive(request, files, engine !== undefined)) {
      if (starter.isInUse() && !failures) load();
      return;
    }
    await load();
    if (!engine) return starter.apologise();
    if (!hasHandedOver) engine.inherit(starter.retire());
    hasHandedOver = true;
    engine.receive(request, files);
  }

  /** @param {MessageEvent<[Uint8Array, Files]>} event */
  self.onmessage = ({ data: [request, files] }) => {
    // An empty answer at once tells the page that the worker is alive.
    self.postMessage([]);
    answer(request, files).catch(reportError);
  };
};
