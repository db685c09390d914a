// Paper cannot unfold a section, so everything is opened for printing and folded again after.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open]):not(.pair)");
  folded.forEach((section) => (section.open = true));
  addEventListener("afterprint", () => folded.forEach((section) => (section.open = false)), { once: true });
});
