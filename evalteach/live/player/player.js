// The player: it owns a demo's controls and shows frames that Python drew. It computes no
// statistics. A feed supplies the frames: `feed.frame(position)` gives one if it is held, and
// `feed.update(player)` is called whenever what the player needs may have changed.

function make(tag, className = "", properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (className) element.className = className.replace(/\S+/g, "evalteach-$&");
  element.append(...children);
  return element;
}

const button = (words, className, onclick) =>
  make("button", className, { type: "button", onclick }, words);
const uniqueId = () => `e${Math.random().toString(36).slice(2, 10)}`;
const clamp = (share) => Math.min(Math.max(share, 0), 1);
const percent = (share) => `${100 * share}%`;
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function nearest(numbers, wanted) {
  const distances = numbers.map((number) => Math.abs(number - wanted));
  return distances.indexOf(Math.min(...distances));
}

// The state of one demo, which any number of views may show.
class Player {
  constructor(spec, feed) {
    Object.assign(this, { spec, feed, views: new Set(), onchange() {} });
    this.position = spec.opening;
    this.guess = spec.ask ? null : ""; // null under the cover, and empty if there was no guess
  }

  set(changes) {
    Object.assign(this, changes);
    this.show();
    this.onchange();
  }

  moved(control, stop) {
    return this.position.map((old, k) => (k === control + 1 ? stop : old));
  }

  move(control, stop) {
    if (this.position[control + 1] !== stop) this.set({ position: this.moved(control, stop) });
  }

  get resampled() {
    const [sample, ...stops] = this.position;
    return [(sample + 1) % (this.spec.samples ?? Infinity), ...stops];
  }

  get frame() {
    const { spec, position } = this;
    return same(position, spec.opening) ? spec.frame : this.feed.frame(position);
  }

  get onScreen() {
    return !document.hidden && [...this.views].some((view) => view.onScreen);
  }

  show() {
    for (const view of this.views) view.show();
    this.feed.update(this);
  }
}

// Each kind of control gives its element, and a function that makes it show a stop.
const CONTROLS = {
  slider(control, move, say) {
    const input = make("input", "", { type: "range", max: control.stops.length - 1 });
    input.oninput = () => move(input.valueAsNumber);
    // The browser moves the handle as a finger comes down, before it knows that the finger will scroll.
    input.onpointerdown = () => {
      const stop = input.valueAsNumber;
      input.onpointercancel = () => move(stop);
    };
    const value = make("span", "value", { title: "Click to type a value", ariaHidden: "true" });
    // Fixed, or the track would change length under the pointer.
    value.style.width = `${Math.max(...control.stops.map((text) => text.length)) + 1.5}ch`;
    value.onclick = () => typeValue(value, control, move, say);
    return [input, value, (stop) => {
      input.value = stop;
      input.setAttribute("aria-valuetext", control.stops[stop]);
      value.textContent = control.stops[stop];
    }];
  },
  choice(control, move) {
    const input = make("select", "", {}, ...control.stops.map((text) => new Option(text)));
    input.oninput = () => move(input.selectedIndex);
    return [input, "", (stop) => (input.selectedIndex = stop)];
  },
  switch(control, move) {
    const input = make("input", "", { type: "checkbox" });
    input.onchange = () => move(Number(input.checked));
    return [input, "", (stop) => (input.checked = stop === 1)];
  },
  fixed(control) {
    return [make("output", "", {}, control.stops[0]), "", () => {}];
  },
  text(control, move) {
    const input = make("input", "", { type: "text", spellcheck: false });
    input.oninput = () => move(input.value);
    return [input, "", (text) => input.value === text || (input.value = text)];
  },
};

// Swap a slider's value for a field, and move to the stop that is nearest to what is typed.
function typeValue(value, control, move, say) {
  const field = make("input", "value", { type: "text", value: value.textContent });
  field.setAttribute("aria-label", `Type a value for ${control.label}`);
  field.style.width = value.style.width;
  const form = make("form", "", {}, field);
  const slider = value.parentElement.querySelector("[type=range]");
  field.onblur = () => {
    field.onblur = null;
    form.replaceWith(value);
    const stop = typedStop(field.value, control);
    if (stop < 0) return say(`“${field.value}” is not a number that this slider can take.`);
    move(stop);
    const digits = (text) => text.replace(/[^\d.]/g, "");
    if (digits(field.value) !== digits(control.stops[stop])) {
      say(`This slider moves in steps. The nearest to ${field.value} is ${control.stops[stop]}.`);
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    slider.focus();
  };
  value.replaceWith(form);
  field.focus();
  field.select();
}

const NARROW = 540; // pixels, under which a whole picture's labels are too small to read

class View {
  // With `again`, an answered question has a button that asks it again.
  constructor(player, parent, { again = false } = {}) {
    const { spec } = player;
    Object.assign(this, { player, again, id: uniqueId(), onScreen: false, whole: false });
    this.root = make("div", "demo", { role: "group" });
    this.root.classList.add("tex2jax_ignore", "mathjax_ignore");
    this.verdict = make("div", "verdict", { tabIndex: -1 });
    this.status = make("p", "status", { role: "status" });
    this.remark = make("p", "remark", { ariaLive: "polite" });
    this.sentence = make("p", "sentence", { ariaLive: "polite" });
    this.scroller = make("div", "scroller");
    this.body = [
      make("b", "title", {}, spec.title),
      make("div", "controls", {}, ...this.controls()),
      make("div", "buttons", {}, ...this.buttons()),
      make("div", "screen", {}, this.scroller, this.status, this.remark),
      this.sentence,
      spec.note ? make("small", "limits", {}, spec.note) : "",
    ];
    parent.append(this.root);

    this.stop = new AbortController();
    const { signal } = this.stop;
    addEventListener("keydown", (event) => this.keep(event), { capture: true, signal });
    document.addEventListener("visibilitychange", () => player.show(), { signal });
    this.watcher = new IntersectionObserver((entries) => {
      this.onScreen = entries.at(-1).isIntersecting;
      player.show();
    });
    this.watcher.observe(this.root);
    // In the next frame, because a new layout changes the height that is being watched.
    this.ruler = new ResizeObserver(() => requestAnimationFrame(() => this.layOut()));
    this.ruler.observe(this.root);
    player.views.add(this);
    this.layOut();
  }

  // On a narrow screen the picture's parts stand one under another, until all of it is asked for.
  layOut() {
    const { player, root, scroller } = this;
    const narrow = root.clientWidth > 0 && root.clientWidth < NARROW;
    const wrapped = narrow && !this.whole;
    root.classList.toggle("evalteach-narrow", narrow);
    const boxes = wrapped && !this.uncut ? player.spec.parts : [[0, 0, ...player.spec.size]];
    root.classList.toggle("evalteach-wrapped", wrapped);
    if (!same(boxes, this.pictures?.map((picture) => picture.box))) {
      this.pictures = boxes.map((box, k) => new Picture(player, box, k === 0));
      scroller.replaceChildren(...this.pictures.map((picture) => picture.element));
    }
    this.show();
    const spills = this.pictures.some(({ element }) => element.offsetWidth > scroller.clientWidth + 1);
    root.classList.toggle("evalteach-spilling", spills);
    if (spills) scroller.tabIndex = 0;
    else scroller.removeAttribute("tabindex");
  }

  remove() {
    this.stop.abort();
    this.watcher.disconnect();
    this.ruler.disconnect();
    this.player.views.delete(this);
    this.root.remove();
  }

  // A notebook has its own uses for arrows and letters. It still gets Ctrl+S, and Shift+Enter
  // unless running the cell again would throw away what is being entered.
  keep(event) {
    const { key, target } = event;
    if (!this.root.contains(target)) return;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const runs = key === "Enter" && (modified || event.shiftKey);
    if (runs && (target.form || target.matches("[type=text]"))) {
      event.preventDefault();
      target.form?.requestSubmit();
    } else if (runs || modified || key === "Escape") return;
    event.stopPropagation();
  }

  // A remark on the last move, which goes with the next.
  say(words) {
    this.remark.textContent = words;
    this.remarked = this.player.position;
  }

  controls() {
    this.setters = [];
    return this.player.spec.controls.map((control, k) => {
      const move = (stop) => this.player.move(k, stop);
      const [input, value, setter] = CONTROLS[control.kind](control, move, (words) => this.say(words));
      input.id = `${this.id}-${k}`;
      this.setters.push(setter);
      const label = make("label", "", { htmlFor: input.id }, control.label);
      return make("div", control.kind, {}, label, value, input);
    });
  }

  buttons() {
    const { player } = this;
    const { spec } = player;
    this.presets = spec.presets.map(([name, stops]) =>
      button(name, "preset", () => player.set({ position: [player.position[0], ...stops] })));
    const resample = button("New sample", "action", () => {
      player.set({ position: player.resampled });
      if (!player.position[0]) this.say(`This is the first sample again: this page holds ${spec.samples}.`);
    });
    const fit = button("See it all", "action zoom", () => {
      this.whole = !this.whole;
      fit.textContent = this.whole ? "Enlarge" : "See it all";
      this.layOut();
    });
    const reset = button("Reset", "action", () => player.set({ position: spec.opening }));
    return [...this.presets, spec.random ? resample : "", reset, fit];
  }

  show() {
    const { player } = this;
    const { spec, position, guess } = player;
    if (guess !== this.guess) this.turnOver(guess);
    if (guess === null) return;
    if (!same(position, this.remarked)) this.remark.replaceChildren();
    this.setters.forEach((setter, k) => setter(position[k + 1]));
    spec.presets.forEach(([, stops], k) =>
      this.presets[k].classList.toggle("evalteach-current", same(stops, position.slice(1))));

    const { frame } = player;
    if (frame && frame !== this.frame) {
      this.frame = frame;
      this.sentence.textContent = frame.error ?? frame.sentence;
      this.sentence.classList.toggle("evalteach-error", "error" in frame);
    }
    this.root.classList.toggle("evalteach-waiting", !frame);
    const status = frame ? (frame.error ? "There is no picture for these settings." : "")
      : player.feed.trouble || "Waiting for this picture…";
    if (status !== this.status.textContent) this.status.textContent = status;

    this.root.classList.toggle("evalteach-moved", !same(position, spec.opening));
    for (const picture of this.pictures) {
      picture.show(this.frame, !frame);
      if (guess && same(position, spec.opening)) picture.markGuess(this.tag, guess);
    }
    if (this.pictures.length > 1 && this.pictures[0].isCut()) {
      this.uncut = true; // half a sentence can say the opposite, so from now on the picture scrolls
      this.layOut();
    }
  }

  get tag() {
    return "Your guess";
  }

  turnOver(guess) {
    const { player } = this;
    const { ask, title, opening } = player.spec;
    const focused = this.root.contains(document.activeElement);
    this.guess = guess;
    for (const picture of this.pictures) picture.guesses.replaceChildren();
    this.root.setAttribute("aria-label", guess === null ? "Your prediction" : title);
    if (guess === null) {
      this.root.replaceChildren(cover(ask, (guess) => player.set({ guess })));
      return focused && this.root.querySelector("input").focus();
    }
    this.root.replaceChildren(ask ? this.verdict : "", ...this.body);
    if (!ask) return;
    const said = verdictOf(ask, guess).map(([name, words]) =>
      make("span", "", {}, `${name}: `, make("b", "", {}, words), " "));
    const again = button("Guess again", "action", () =>
      player.set({ guess: null, position: opening }));
    this.verdict.replaceChildren(make("p", "", {}, ask.question), ...said, this.again ? again : "");
    if (focused) {
      this.verdict.focus({ preventScroll: true });
      this.root.scrollIntoView({ block: "nearest" });
    }
  }
}
