document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#pair-"]');
  const target = link && document.getElementById(link.hash.slice(1));
  if (!target) return;
  target.closest("details").open = true;
  if (!link.classList.contains("passage")) return;
  // Bring the twin level with this passage, and leave the page where it is.
  event.preventDefault();
  const depth = (label) => label.getBoundingClientRect().top - label.parentNode.getBoundingClientRect().top;
  target.parentNode.scrollTop += depth(target) - depth(link);
  target.focus({ preventScroll: true });
});
