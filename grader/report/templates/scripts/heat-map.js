// Reads out one pair of a map that is too large to hold its figures.
for (const map of document.querySelectorAll(".large-map")) {
  const wins = JSON.parse(map.querySelector("script").textContent);
  const [team, opponent] = map.querySelectorAll("select");
  const picture = map.querySelector("img");
  const readOut = () => {
    const [row, column] = [team.selectedIndex, opponent.selectedIndex];
    map.querySelector("output").textContent =
      row === column
        ? "A team does not play itself."
        : `${team.value} won ${wins[row][column]} and lost ${wins[column][row]} against ${opponent.value}.`;
  };
  const place = (fraction) => Math.max(0, Math.min(Math.floor(fraction * wins.length), wins.length - 1));
  picture.addEventListener("click", (event) => {
    team.selectedIndex = place(event.offsetY / picture.clientHeight);
    opponent.selectedIndex = place(event.offsetX / picture.clientWidth);
    readOut();
  });
  map.addEventListener("change", readOut);
  readOut();
}
