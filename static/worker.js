// The worker's script, built into the page. The first message brings the page's own compiled module and the
// address of its bindings, so the two can never be of different releases.

/** @param {MessageEvent<[string, WebAssembly.Module]>} event */
self.onmessage = ({ data: [bindings, module] }) => {
  const ready = import(bindings).then(async (engine) => {
    await engine.default({ module_or_path: module });
    return engine;
  });

  /** @param {MessageEvent<[Uint8Array, Map<string, Blob | string>]>} event */
  self.onmessage = ({ data: [request, files] }) => {
    // An empty answer at once tells the page that the worker is alive.
    self.postMessage([]);
    ready.then((engine) => engine.receive(request, files)).catch(reportError);
  };
};
