// Reads what the student gave, and looks it up among the replies that page.py wrote into the form.
(() => {
  function numberReply(key, given) {
    const parts = given.toLowerCase().replace(/[−–]/g, "-").match(key.pattern);
    const value = (digits) => Number(digits.replace(/[, ]/g, "").replace("inf", "Infinity"));
    const divisor = parts?.[3] ? value(parts[3]) : parts?.[4] ? 100 : 1;
    if (!parts || divisor === 0) return given.includes(",") ? key.comma : key.unreadable;
    const lookUp = (number) =>
      key.replies[key.ranges.find(([low, high]) => Number(low) <= number && number <= Number(high))?.[2]];
    const number = value(parts[1] + parts[2]) / divisor;
    const found = lookUp(number);
    const undivided = found?.[0] !== "right" && lookUp(100 * number)?.[0] === "right";
    return parts[4] && (undivided || key.large) ? key.percent : found;
  }

  function reply(key, given) {
    if (/^[. ]*$/.test(given)) return key.blank;
    const plain = (option) => option.replace(/^[ ()."']+|[ ()."']+$/g, "").toLowerCase();
    const found = key.ranges ? numberReply(key, given) : key.replies[key.options.map(plain).indexOf(plain(given))];
    return found ?? key.unknown;
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches(".evalteach-exercise form")) return;
    event.preventDefault();
    const given = form.elements.answer.value.trim();
    const status = form.nextElementSibling;
    [status.dataset.outcome, status.innerHTML] = reply(JSON.parse(form.dataset.key), given);
    for (const place of status.querySelectorAll("[data-got]")) place.textContent = given.slice(0, 70);
  });

  // A verdict is about the answer that was checked, and goes with it.
  for (const kind of ["input", "reset"]) {
    document.addEventListener(kind, ({ target }) => {
      const status = target.closest(".evalteach-exercise form")?.nextElementSibling;
      status?.replaceChildren();
      status?.removeAttribute("data-outcome");
    });
  }
})();
