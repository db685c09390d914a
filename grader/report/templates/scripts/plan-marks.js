// Turns the marks typed on this page into lines for the overrides file.
{
  const inputs = [...document.querySelectorAll(".new-mark input")];
  const box = document.getElementById("overrides");
  const write = () => {
    const teams = new Map();
    for (const input of inputs.filter((each) => each.value !== "")) {
      const { team, category } = input.dataset;
      // A JSON string is also a YAML string, whatever the name holds.
      const lines = teams.get(team) ?? `${JSON.stringify(team)}:\n`;
      teams.set(team, `${lines}  ${JSON.stringify(category)}: ${input.valueAsNumber}\n`);
    }
    box.querySelector("pre").textContent = [...teams.values()].join("");
    box.hidden = teams.size === 0;
  };
  document.querySelectorAll(".new-mark").forEach((label) => (label.hidden = false));
  addEventListener("input", write);
  addEventListener("pageshow", write);
}
