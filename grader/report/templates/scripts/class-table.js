// Sorting and searching. Without scripts the table is still whole, in the order of the run.
{
  const table = document.querySelector("table.sortable");
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  const words = new Intl.Collator("en", { numeric: true });

  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("num");
    const key = (row) => row.cells[column].dataset.sort ?? row.cells[column].textContent.trim();
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows.sort((first, second) => {
        const [a, b] = [key(first), key(second)];
        // A blank is not a zero: it goes last in either direction.
        if (!a || !b) return !a - !b;
        return sign * (numeric ? a - b : words.compare(a, b));
      });
      table.tBodies[0].append(...rows);
    });
  });

  const find = document.querySelector(".find");
  find.hidden = false;
  find.addEventListener("input", (event) => {
    const wanted = event.target.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  });
}
