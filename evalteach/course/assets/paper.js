// A lesson as a handout: demos become stills, and what was folded goes to the end.
// This follows page.js in one module.

// A demo that asks a question keeps its picture for the answers.
function demoOnPaper(holder) {
  const spec = specIn(holder);
  if (!spec.ask) return [still(spec)];
  const { kind, question, options, answer } = spec.ask;
  const { guess } = players.get(holder);
  const lines = kind === "choice"
    ? options.map((option) => `${option === guess ? "●" : "○"} ${option}`)
    : [`Your guess: ${guess ? guessInWords(spec.ask, guess) : "______________"}`];
  const asked = make("div", "asked", {}, make("b", "", {}, question),
    ...lines.map((line) => make("p", "", {}, line)),
    make("small", "", {}, "The demo's picture is with the answers, at the end."));
  return [asked, make("div", "", {}, make("p", "", {}, question, " ", make("b", "", {}, answer)), still(spec))];
}

function foldOnPaper(fold, stills) {
  const copy = make("div", "", {}, ...[...fold.childNodes].map((part) => part.cloneNode(true)));
  for (const part of copy.querySelectorAll("summary, .evalteach-stored, img")) {
    if (part.matches(".evalteach-stored")) part.replaceWith(still(specIn(part)));
    else if (part.matches("summary") || stills.includes(part.alt)) part.remove();
  }
  return copy;
}

// A table that is wider than the sheet goes in several, each with the labels of the rows.
function splitOnPaper(table) {
  const room = table.matches(".dataframe") ? 60 : 53; // in ems, at the sizes of paper.css
  const em = parseFloat(getComputedStyle(table).fontSize);
  const last = [...table.rows].at(-1);
  const columns = [...last?.querySelectorAll(":scope > td:not(:first-child)") ?? []];
  const { width } = table.style;
  table.style.width = "min-content";
  const widths = columns.map((cell) => cell.offsetWidth / em);
  const labels = widths.reduce((rest, each) => rest - each, table.offsetWidth / em);
  table.style.width = width;
  let [count, used] = [0, labels];
  const parts = widths.map((each, k) => {
    if (k && used + each > room) [count, used] = [count + 1, labels];
    used += each;
    return count;
  }).reverse(); // from the right, since a label on the left may span several rows
  for (let part = count; count && part >= 0; part--) {
    const copy = table.cloneNode(true);
    for (const row of copy.rows) {
      let passed = 0;
      for (const cell of [...row.cells].reverse()) {
        const others = parts.slice(passed, (passed += cell.colSpan)).filter((each) => each !== part);
        if (others.length < cell.colSpan) cell.colSpan -= others.length;
        else cell.remove();
      }
    }
    table.after(make("div", "paper columns", {}, copy));
  }
}

// So do printed columns. They are cut where every row has a space, and other lines are left whole.
function splitPrinted(listing) {
  const room = 100; // letters, at the size of paper.css
  const isRow = (line) => line.includes("  ");
  let lines = listing.textContent.trimEnd().split("\n");
  for (let last = listing; ; ) {
    const rows = lines.filter(isRow);
    const filled = (k) => rows.some((row) => (row[k] ?? " ") !== " ");
    const gaps = [...Array(room + 1).keys()].filter((k) => filled(k - 1) && !filled(k));
    const isWide = gaps.length > 1 && rows.some((row) => row.trimEnd().length > room);
    if (!isWide && last === listing) return;
    const cut = isWide ? gaps.at(-1) : Infinity;
    const part = make("pre", "paper columns", {}, lines.map((line) => (isRow(line) ? line.slice(0, cut) : line)).join("\n"));
    part.classList.add("output");
    last.after((last = part));
    if (!isWide) return;
    lines = rows.map((row) => row.slice(0, gaps[0]).padEnd(gaps[0]) + row.slice(cut));
  }
}

addEventListener("beforeprint", () => {
  all(".wide > table").forEach(splitOnPaper);
  all("pre.output").forEach(splitPrinted);
  for (const formula of all("math")) {
    formula.style.removeProperty("--fit");
    const ems = formula.getBoundingClientRect().width / parseFloat(getComputedStyle(formula).fontSize);
    formula.style.setProperty("--fit", Math.min(1, 46 / ems));
  }
  const answers = make("section", "paper answers", {}, make("h2", "", {}, "Answers"));
  const add = (title, answer) => answers.append(make("h3", "", {}, title), answer);
  const stills = [];
  let section = "";
  for (const part of all("h2, .evalteach-stored, details:not(.aside, .evalteach-hint)")) {
    if (part.parentElement.closest("details")) continue;
    const summary = part.querySelector("summary")?.textContent ?? "";
    if (part.matches("h2")) section = `${part.textContent}: `;
    else if (part.matches(".evalteach-stored")) {
      const [here, answer] = demoOnPaper(part);
      part.after(make("div", "paper", {}, here));
      if (answer) {
        add(section + specIn(part).title, answer);
        stills.push(specIn(part).frame.sentence);
      }
    } else {
      add(part.closest("[data-title]")?.dataset.title ?? section + summary, foldOnPaper(part, stills));
    }
  }
  for (const box of all(".writing textarea")) box.after(make("p", "paper written", {}, box.value));
  main.append(make("div", "paper", {}, document.querySelector(".earlier").cloneNode(true)));
  if (answers.children.length > 1) main.append(answers);
});

addEventListener("afterprint", () => all(".evalteach-paper").forEach((part) => part.remove()));
