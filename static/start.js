// Runs before the module, in any browser. It says so if the page cannot start, and notes a press of Play.
// It is written in the JavaScript that old browsers know, as they are the ones that cannot start.
(function () {
  /** @param {string} cause */
  function giveUp(cause) {
    var line = document.getElementById("starting");
    if (line) {
      line.setAttribute("role", "alert");
      line.textContent = cause;
    }
  }

  var needs = "It needs WebAssembly, in Chrome or Edge 111, Firefox 121, Safari 16.4, or later.";
  var hasStyles = typeof CSS === "function" || typeof CSS === "object";
  // These came last: color-mix() to Chrome, and :has() to Firefox. Safari's version is set by WebAssembly's SIMD.
  var isRecent =
    hasStyles && CSS.supports("color", "color-mix(in srgb, red, red)") && CSS.supports("selector(:has(a))");
  if (typeof WebAssembly !== "object" || !isRecent) {
    giveUp("This browser cannot run tilescope. " + needs);
    return;
  }

  var picture = /** @type {HTMLElement} */ (document.getElementById("first-picture"));
  var play = /** @type {HTMLElement} */ (document.getElementById("first-play"));
  play.onclick = function () {
    var isPlaying = picture.toggleAttribute("data-playing");
    play.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    play.className = "icon primary " + (isPlaying ? "pause" : "play");
  };
  function hasStoredWork() {
    try {
      return localStorage.getItem("tilescope.latest") !== null;
      // eslint-disable-next-line no-unused-vars -- Old browsers need the name.
    } catch (blocked) {
      return false;
    }
  }
  // A link, a lesson, an embedded figure or stored work opens on another picture.
  if (location.hash || /[?&](embed|lesson)\b/.test(location.search) || hasStoredWork()) {
    picture.remove();
    play.remove();
  }

  function failed() {
    // A sandboxed frame has no origin, so the browser will not give it the site's modules.
    if (window.origin === "null" && window.parent !== window) {
      giveUp(
        "tilescope cannot start in this frame's sandbox. Add allow-same-origin to the iframe's sandbox attribute.",
      );
    } else {
      giveUp("tilescope could not be loaded. Check the connection and reload. " + needs);
    }
  }
  window.addEventListener("error", failed, true);
  window.addEventListener("unhandledrejection", failed);
})();
