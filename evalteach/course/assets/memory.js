// A reader's answers, in their own browser. Other courses on the same server are kept apart.

const COURSE = `evalteach ${new URL(".", location).pathname} `;

function warnNothingIsKept() {
  for (const line of document.querySelectorAll(".kept")) {
    line.textContent = "This browser is not letting the page keep your answers, so they go when you leave it.";
  }
}

const storage = (() => {
  try {
    return localStorage ?? warnNothingIsKept();
  } catch {
    warnNothingIsKept();
  }
})();

const everythingKept = () => Object.keys(storage ?? {}).filter((key) => key.startsWith(COURSE));

function tasksKept(lesson) {
  const start = `${COURSE}${lesson} `;
  return everythingKept().filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
}

// The `value` that was given, whether the task is `done`, and `when`. Or nothing.
function recall(lesson, task) {
  try {
    return JSON.parse(storage.getItem(`${COURSE}${lesson} ${task}`));
  } catch {
    return null;
  }
}

// Whether it was kept.
function remember(lesson, task, kept) {
  const key = `${COURSE}${lesson} ${task}`;
  try {
    if (kept) storage.setItem(key, JSON.stringify({ ...kept, when: Date.now() }));
    else storage.removeItem(key);
    return true;
  } catch {
    warnNothingIsKept();
    return false;
  }
}

// Now, after Back, and when another tab writes.
function whenMemoryMayHaveChanged(refresh) {
  refresh();
  addEventListener("pageshow", ({ persisted }) => persisted && storage && refresh());
  addEventListener("storage", refresh);
}
