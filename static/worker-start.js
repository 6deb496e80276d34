// Follows the worker's generated bindings, in a file named for its content. The module has the same name.
/* global wasm_bindgen */
const ready = wasm_bindgen({ module_or_path: self.location.pathname.replace(/\.js$/, ".wasm") });

/** @param {MessageEvent<[Uint8Array, Blob | string | undefined]>} event */
self.onmessage = ({ data: [request, file] }) => {
  // An empty answer at once tells the page that the worker is alive.
  self.postMessage([]);
  ready.then(() => wasm_bindgen.receive(request, file)).catch(reportError);
};
