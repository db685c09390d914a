// The similarity page: links between the two sides of a pair.

// How far a label is below the top of the listing that it scrolls in.
const depth = (label) => label.getBoundingClientRect().top - label.parentNode.getBoundingClientRect().top;

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#pair-"]');
  const target = link && document.getElementById(link.hash.slice(1));
  if (!target) return;
  target.closest("details").open = true;
  if (!link.classList.contains("passage")) return;
  // Bring the twin level with this passage, and leave the page where it is.
  event.preventDefault();
  target.parentNode.scrollTop += depth(target) - depth(link);
  target.focus({ preventScroll: true });
});

// Open each pair at its first match rather than at its imports.
for (const pair of document.querySelectorAll(".pair")) {
  const showFirstMatch = () => {
    for (const label of pair.open ? pair.querySelectorAll('.passage[id$="-1"]') : []) {
      label.parentNode.scrollTop += depth(label) - 90;
    }
  };
  pair.addEventListener("toggle", showFirstMatch);
  showFirstMatch();
}
