// Runs before the module, in any browser, to say so if the page cannot start. It is written in the
// JavaScript that old browsers know, as they are the ones that need it.
(function () {
  /** @param {string} cause */
  function giveUp(cause) {
    var line = document.getElementById("starting");
    if (line) {
      line.setAttribute("role", "alert");
      line.textContent = cause;
    }
  }

  var needs = "It needs WebAssembly, in Chrome or Edge 111, Firefox 113, Safari 16.4, or later.";
  var hasStyles = typeof CSS === "function" || typeof CSS === "object";
  if (typeof WebAssembly !== "object" || !hasStyles || !CSS.supports("color", "color-mix(in srgb, red, red)")) {
    giveUp("This browser cannot run tilescope. " + needs);
    return;
  }

  function failed() {
    giveUp("tilescope could not be loaded. Check the connection and reload. " + needs);
  }
  window.addEventListener("error", failed, true);
  window.addEventListener("unhandledrejection", failed);
})();
