// Taking a guess, and showing it beside the answer. This follows player.js in one module.

// The question, and the means to answer it.
function cover(ask, answer) {
  const id = uniqueId();
  const complaint = make("p", "complaint", { role: "alert" });
  const inputs = ask.kind === "choice"
    ? ask.options.map((option) =>
      make("label", "", {}, make("input", "", { type: "radio", name: id, value: option }), option))
    : [make("label", "", {}, "Your guess",
      make("input", ask.kind, { type: "text", name: id, autocomplete: "off" }), ask.unit ?? "")];
  const form = make("form", "cover", {},
    make("fieldset", "", {}, make("legend", "question", {}, ask.question), ...inputs),
    make("div", "buttons", {},
      make("button", "reveal", {}, "Reveal"), button("Skip", "action", () => answer(""))),
    complaint);
  form.onsubmit = (event) => {
    event.preventDefault();
    const guess = (new FormData(form).get(id) ?? "").trim();
    if (!guess) return complaint.replaceChildren("Make a guess first, or press Skip.");
    if (ask.kind !== "number") return answer(guess);
    const numbers = readings(guess, ask);
    const possible = numbers.filter((n) => ask.unit !== "%" || (n >= 0 && n <= 100)).map(String);
    const offer = (number) => button(guessInWords(ask, number), "action", () => answer(number));
    if (!numbers.length) complaint.replaceChildren("Type one number, in digits.");
    else if (!possible.length) complaint.replaceChildren("Type a percentage from 0 to 100.");
    else if (possible.length === 1) answer(possible[0]);
    else complaint.replaceChildren("Do you mean ", offer(possible[0]), " or ", offer(possible[1]), "?");
  };
  return form;
}

function guessInWords(ask, guess) {
  if (ask.kind !== "number") return guess;
  const number = Number(guess).toLocaleString("en", { maximumSignificantDigits: 12 });
  return `${number.replace("-", "−")}${ask.unit === "%" ? "" : " "}${ask.unit}`.trim();
}

// The names and values that stand under the question once it is answered.
function verdictOf(ask, guess) {
  return [...(guess ? [["Your guess", guessInWords(ask, guess)]] : []), ["The answer", ask.answer]];
}

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// Where a picture's words and grips lie, in the picture's own units, with a little room around each.
function wordBoxes(picture, [left, top, width]) {
  const frame = picture.getBoundingClientRect();
  const scale = width / frame.width;
  return [...picture.querySelectorAll("text, .evalteach-grip")].map((text) => {
    const box = text.getBoundingClientRect();
    const [x, y] = [left + (box.x - frame.x) * scale - 2, top + (box.y - frame.y) * scale - 1];
    return { x, y, width: box.width * scale + 4, height: box.height * scale + 2 };
  });
}

// A line across a panel, which breaks wherever it meets words, and a tag where there are none.
function markGuess(layer, name, ask, guess, ruler, size, shown, words) {
  const scaled = ruler.scale === "log" ? (x) => Math.log(Math.max(x, 1e-300)) : (x) => x;
  const [low, high] = ruler.ends.map(scaled);
  const share = (scaled(guess / ask.scale) - low) / (high - low);
  const [left, top, width, height] = ruler.box.map((part, k) => part * size[k % 2]);
  const upright = ruler.axis === "x";
  const [x, y] = [left + clamp(share) * width, top + (1 - clamp(share)) * height];
  const id = uniqueId();
  const whole = { x: 0, y: 0, width: size[0], height: size[1] };
  const gaps = drawn("mask", { id, maskUnits: "userSpaceOnUse", ...whole },
    drawn("rect", { ...whole, fill: "white" }),
    ...words.map((box) => drawn("rect", box)));
  const d = upright ? `M${x} ${top}v${height}` : `M${left} ${y}h${width}`;
  const beyond = share === clamp(share) ? "" : (upright ? "←→" : "↓↑")[clamp(share)];
  const tag = drawn("text", {}, `${name} ${beyond}`.trim());
  layer.append(gaps, drawn("path", { d, class: "evalteach-guess", mask: `url(#${id})` }), tag);

  const room = { width: tag.getComputedTextLength(), height: 14 };
  const beside = (gap) => Array.from({ length: 21 }, (_, k) => k / 20).flatMap((along) => upright
    ? [x + gap, x - gap - room.width].map((x) => ({ x, y: top + along * (height - room.height) }))
    : [y - gap - room.height, y + gap].map((y) => ({ y, x: left + along * (width - room.width) })));
  const places = [3, 12, 24, 48].flatMap(beside);
  const free = places.map((place) => ({ ...place, ...room }))
    .filter((box) => !words.some((other) => overlap(box, other)));
  const within = (x, y, width, height) => free.find((box) => box.x >= x && box.y >= y
    && box.x + box.width <= x + width && box.y + box.height <= y + height);
  const place = within(left, top, width, height) ?? within(...shown);
  if (!place) return tag.remove();
  tag.setAttribute("x", place.x);
  tag.setAttribute("y", place.y + 11);
}
