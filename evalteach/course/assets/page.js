// A lesson's page. This follows the player, grid.js and memory.js in one module.

const main = document.querySelector("main");
const all = (selector) => [...main.querySelectorAll(selector)];

// `show(kept)` puts a kept answer back. The function that is returned keeps a new one.
function kept(element, show) {
  const task = element.closest("[data-task]")?.dataset.task;
  let showing = false;
  if (task) {
    whenMemoryMayHaveChanged(() => {
      showing = true;
      show(recall(main.dataset.lesson, task));
      showing = false;
    });
  }
  return (answer) => {
    if (!task || showing || remember(main.dataset.lesson, task, answer)) return;
    // Said beside the first answer that is lost, since the foot of the page is far away.
    if (!main.querySelector(".kept")) element.closest("[data-task]").append(document.querySelector(".kept").cloneNode(true));
  };
}

// The demos' frames are the last and longest part of the file.
const arrived = new Promise((resolve) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve());

const players = new Map();
for (const [k, holder] of all(".evalteach-stored").entries()) {
  const packed = arrived.then(() => document.querySelectorAll('[type="application/octet-stream"]')[k].text);
  const player = storedPlayer(holder, packed);
  players.set(holder, player);
  let guess;
  const keep = kept(holder, (answer) => player.set({ guess: answer?.value ?? null }));
  player.onchange = () => {
    if (guess !== player.guess) keep(player.guess === null ? null : { value: player.guess, done: true });
    guess = player.guess;
  };
  guess = player.guess;
  new View(player, holder, { again: true });
}

// Only the answer is kept. Its verdict is worked out again, from the exercise as it is today.
for (const form of all(".evalteach-exercise form")) {
  const { answer } = form.elements;
  const keep = kept(form, (earlier) => {
    if (!earlier) return form.reset();
    answer.value = earlier.value;
    form.dispatchEvent(new Event(earlier.checked ? "submit" : "input", { bubbles: true, cancelable: true }));
  });
  // On the window, these come after the listeners that write the verdict.
  for (const kind of ["input", "submit"]) {
    addEventListener(kind, ({ target }) => {
      const done = form.nextElementSibling.dataset.outcome === "right";
      if (form.contains(target)) keep(answer.value && { value: answer.value, checked: kind === "submit", done });
    });
  }
}

for (const box of all(".writing textarea")) {
  const keep = kept(box, (earlier) => (box.value = earlier?.value ?? ""));
  box.oninput = () => keep(box.value.trim() && { value: box.value, done: true, written: true });
}

// A reader's own words outlast the question that they answered.
whenMemoryMayHaveChanged(() => {
  const { lesson } = main.dataset;
  const inBoxes = all(".writing textarea").map((box) => box.value);
  const texts = tasksKept(lesson).map((task) => recall(lesson, task))
    .filter((each) => each?.written && !inBoxes.includes(each.value))
    .map((each) => make("p", "", {}, each.value));
  const earlier = document.querySelector(".earlier");
  earlier.lastElementChild.replaceChildren(...texts);
  earlier.hidden = !texts.length;
});

// The contents stand open beside a wide page, and mark the section that is being read.
const contents = document.querySelector(".contents details");
const roomy = matchMedia("(width >= 1100px)");
(roomy.onchange = () => (contents.open = roomy.matches))();
contents.addEventListener("click", ({ target }) => target.matches("a") && (contents.open = roomy.matches));
const links = [...contents.querySelectorAll("a")];
addEventListener("scroll", () => {
  const top = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1))).getBoundingClientRect().top;
  const current = links.findLast((link) => top(link) < innerHeight / 3);
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
});

// On a phone a figure keeps a size at which its words can be read, until the reader asks for all of it.
for (const figure of all(":scope > img, details > img, details > p > img:only-child")) {
  const box = Object.assign(document.createElement("div"), { className: "wide figure", tabIndex: 0 });
  const fit = button("See the whole figure", "fit", () => {
    fit.textContent = box.classList.toggle("whole") ? "Enlarge" : "See the whole figure";
  });
  figure.replaceWith(box, fit);
  box.append(figure);
}

// Whatever is still too wide for the screen says so, since a phone shows no scroll bar.
const cues = new WeakMap();
const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!cues.has(target)) {
      const words = { className: "cue", textContent: "Scroll sideways to see the rest →" };
      cues.set(target, Object.assign(document.createElement("p"), words));
    }
    if (target.scrollWidth > target.clientWidth + 1) target.after(cues.get(target));
    else cues.get(target).remove();
  }
});
for (const box of all(".wide, pre")) watcher.observe(box);
