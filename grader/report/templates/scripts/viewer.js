// The replay viewer. Every position was worked out beforehand, so it knows no game's rules.
{
  const byId = (id) => document.getElementById(id);
  const replays = JSON.parse(byId("replays").textContent);
  let replay = replays[0];
  let step = 0;
  let timer = null;
  const lastStep = () => replay.frames.length - 1;

  const element = (tag, className, ...children) => {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  };

  // The same markup as parts/cards.html.
  const card = (place) => {
    const { name, label, mark, color, filled } = replay.faces[place];
    const look = `card ${color} ${filled ? "filled" : "plain"}${label.length > 2 ? " wordy" : ""}`;
    const drawn = element("span", look, element("b", "", label), element("small", "", mark));
    drawn.setAttribute("role", "img");
    drawn.setAttribute("aria-label", name);
    drawn.title = name;
    return drawn;
  };

  const seat = (frame, place) => {
    const hand = frame.hands[place];
    const won = step === lastStep() && replay.winners.includes(place);
    const facts = [`${hand.length} card${hand.length === 1 ? "" : "s"}`];
    if (frame.points.length) facts.push(`${frame.points[place]} point${frame.points[place] === 1 ? "" : "s"}`);
    const marker = won ? "★ " : frame.seat === place ? "▸ " : "";
    return element(
      "li",
      won || frame.seat === place ? "acting" : "",
      element("p", "", element("b", "", marker + replay.players[place]), element("small", "", facts.join(" · "))),
      element("div", "cards", ...hand.map(card)),
    );
  };

  const show = (wanted) => {
    step = Math.max(0, Math.min(wanted, lastStep()));
    const frame = replay.frames[step];
    byId("caption").textContent = frame.text;
    byId("status").textContent = frame.status;
    byId("center").replaceChildren(...frame.center.map(card));
    byId("seats").replaceChildren(...frame.hands.map((_, place) => seat(frame, place)));
    byId("step").max = lastStep();
    byId("step").value = step;
    byId("progress").textContent = `Step ${step + 1} of ${lastStep() + 1}`;
  };

  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, byId("speed").value) : null;
    byId("play").textContent = playing ? "Pause" : "Play";
    // A screen reader could not keep up with a game that plays itself.
    byId("caption").setAttribute("aria-live", playing ? "off" : "polite");
  };

  const advance = () => {
    show(step + 1);
    if (step === lastStep()) setPlaying(false);
  };

  const goTo = (wanted) => {
    setPlaying(false);
    show(wanted);
  };

  const chooseGame = () => {
    replay = replays[byId("game").selectedIndex];
    // Room for the fullest table, so that the caption beside it stays put.
    byId("center").style.setProperty("--most", Math.max(...replay.frames.map((frame) => frame.center.length)));
    goTo(0);
  };

  const actions = {
    restart: () => goTo(0),
    back: () => goTo(step - 1),
    next: () => goTo(step + 1),
    end: () => goTo(lastStep()),
    play: () => {
      if (timer === null && step === lastStep()) show(0);
      setPlaying(timer === null);
    },
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  byId("step").addEventListener("input", (event) => goTo(Number(event.target.value)));
  byId("speed").addEventListener("change", () => setPlaying(timer !== null));
  byId("game").addEventListener("change", chooseGame);

  const keys = { " ": "play", ArrowLeft: "back", ArrowRight: "next", Home: "restart", End: "end" };
  document.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Controls keep their own keys, and a reader further down the page keeps theirs for scrolling.
    const box = byId("viewer").getBoundingClientRect();
    if (box.bottom < 0 || event.target.closest("select, .scroll")) return;
    if (event.key === " " && event.target.closest("button")) return;
    event.preventDefault();
    if (box.top > innerHeight / 2) byId("viewer").scrollIntoView();
    actions[keys[event.key]]();
  });

  byId("viewer").hidden = false;
  chooseGame();
}
