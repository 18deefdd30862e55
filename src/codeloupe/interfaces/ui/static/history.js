// Streamlit adds a history entry for every change of the address, so Back would stop at addresses
// that were half filled in. Keep one entry for each thing that the user does.
if (!Object.hasOwn(history, "pushState")) {
  let acted = false;
  for (const type of ["click", "pointerdown", "keydown", "input"]) {
    addEventListener(type, () => (acted = true), true);
  }
  addEventListener("popstate", () => (acted = false));
  history.pushState = (...entry) => {
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, entry);
    acted = false;
  };
}
