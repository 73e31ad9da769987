// The lecture view. It follows the player and one of its feeds in one module.

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const GONE = "Python is not answering. Reload, or start again.";
const LAST = 99; // more steps than any demo has
const HELP = "→ forward · ← back · − + slider · 1–5 presets · N new sample · 0 reset · F full screen";

// What each press of Forward shows of a demo: its question, the options, and then its moments.
function stepsOf({ ask, opening, presets }) {
  const asking = ask ? [{ options: [] }, ...(ask.options?.length ? [ask] : [])] : [];
  const moments = presets.map(([, stops]) => [0, ...stops]).filter((at) => !same(at, opening));
  return [...asking, ...[opening, ...moments].map((position) => ({ position }))];
}

// Use the largest letters with which the whole slide is in view. 1em can be read from the back row.
function fitSlide(section, least = 1) {
  const parts = [section, ...section.querySelectorAll("pre, .wide")];
  const spills = (part) => part.scrollWidth > part.clientWidth + 1;
  section.classList.remove("evalteach-crowded");
  for (let size = 1.7; size > least - 0.01; size -= 0.05) {
    section.style.fontSize = `${size.toFixed(2)}em`;
    if (!parts.some(spills) && section.scrollHeight <= section.clientHeight + 1) return;
  }
  section.classList.add("evalteach-crowded");
}

// A demo on the screen, which marks the answer where a student's would mark their guess.
class ProjectedView extends View {
  get tag() {
    return "The answer";
  }

  turnOver(guess) {
    super.turnOver(guess);
    const { ask } = this.player.spec;
    this.root.classList.toggle("evalteach-worded", ask?.kind === "words"); // the sentence answers
    if (!ask || ask.kind === "words") return this.verdict.remove();
    const letter = String.fromCharCode(65 + ask.winner);
    const option = ask.kind === "choice" ? `option ${letter}` : `${letter}: ${ask.options[ask.winner]}`;
    const words = ask.options.length ? `${ask.answer} (${option})` : ask.answer;
    this.verdict.replaceChildren(make("b", "answer", {}, make("small", "", {}, "The answer: "), words));
  }

  // On one line if it can be, and always larger than everything else.
  fit() {
    const answer = this.verdict.querySelector(".evalteach-answer");
    for (let size = 2.4; answer && size > 1.45; size -= 0.1) {
      answer.style.fontSize = `${size.toFixed(1)}em`;
      if (answer.getClientRects().length === 1) break;
    }
  }
}

// The position of the demo on the screen, which outlasts a reload unless its controls have changed.
const kept = {
  name: ({ spec }) => JSON.stringify([location.href, spec.title, spec.controls.map((c) => c.stops)]),
  write(player) {
    try {
      sessionStorage["evalteach-lecture"] = JSON.stringify({ [this.name(player)]: player.position });
    } catch {
      // The browser stores nothing, and a reload then keeps only the place.
    }
  },
  read(player) {
    try {
      return JSON.parse(sessionStorage["evalteach-lecture"])[this.name(player)];
    } catch {
      return undefined;
    }
  },
};

class Lecture {
  // `load(place)` promises the player of that slide's demo. A lecture that has the whole window
  // takes every key and keeps its place in the address.
  constructor(parent, slides, load, wholeWindow) {
    Object.assign(this, { slides, load, wholeWindow, loading: new Map(), loaded: new Map() });
    this.stage = make("div", "stage");
    this.notice = make("span", "notice", { role: "status" });
    this.counter = make("span");
    this.menu = make("select", "", { ariaLabel: "Go to" },
      ...slides.map((slide, k) => new Option(`${k + 1} · ${slide.heading.replace(/[$\\]/g, "")}`)));
    this.menu.onchange = () => this.go(this.menu.selectedIndex, 0);
    const bar = make("div", "bar", {}, this.menu, this.notice, make("span", "help", {}, HELP),
      this.counter, button("Back", "", () => this.advance(-1)),
      button("Forward", "", () => this.advance(1)));
    const className = wholeWindow ? "lecture content whole" : "lecture content";
    this.root = make("div", className, { tabIndex: 0 }, make("div", "frame", {}, this.stage, bar));
    this.root.classList.add("tex2jax_ignore", "mathjax_ignore");
    parent.append(this.root);

    this.stop = new AbortController();
    const options = { capture: true, signal: this.stop.signal };
    addEventListener("keydown", (event) => this.press(event), options);
    addEventListener("pointerdown", () => (this.tabbed = false), options);
    this.stage.addEventListener("load", () => this.fit(), options); // a figure has no height before
    new ResizeObserver(() => this.fit()).observe(this.root);
    const returnToPlace = () => {
      const [slide, step] = wholeWindow ? location.hash.slice(1).split(".").map(Number) : [];
      this.go(slides[slide - 1] ? slide - 1 : 0, step > 0 ? Math.floor(step) : 0);
    };
    addEventListener("hashchange", returnToPlace, options);
    returnToPlace();
  }

  remove() {
    this.stop.abort();
    this.view?.remove();
  }

  prepare(place) {
    const slide = this.slides[place];
    if (!(slide?.demo || slide?.lesson)) return false;
    if (!this.loading.has(place)) {
      this.loading.set(place, this.load(place)
        .then((player) => ({ player, steps: stepsOf(player.spec) }), (error) => ({ error }))
        .then((demo) => {
          this.loaded.set(place, demo);
          if (this.place === place) this.catchUp(demo);
        }));
    }
    return true;
  }

  // Presses that came while the demo was loading count now. But an impatient one must not reveal
  // the answer to a question that nobody has seen.
  catchUp({ player, steps = [] }) {
    const from = Math.min(this.step, steps.length - 1);
    if (this.wholeWindow && steps[from]?.position) steps[from].left = kept.read(player);
    const picture = steps.findIndex((step) => step.position);
    const step = Math.max(from + this.early, 0);
    this.go(this.place, from < picture ? Math.min(step, picture - 1) : step);
  }

  get demo() {
    return this.loaded.get(this.place);
  }

  advance(by) {
    const section = this.stage.querySelector(".evalteach-crowded, .evalteach-wrapped");
    const top = section?.scrollTop;
    section?.scrollBy(0, by * 0.85 * section.clientHeight);
    if (section && Math.abs(section.scrollTop - top) > 1) return;
    // The notice says that Python has gone, and then nothing is worth waiting for.
    if (this.loading.has(this.place) && !this.demo && !this.notice.textContent) {
      const leaves = by > 0 ? this.step === LAST && !this.early : this.step + this.early <= 0;
      if (!leaves) return void (this.early += by);
    }
    const steps = this.demo?.steps ?? [];
    const here = steps[this.step];
    if (here?.position) here.left = this.demo.player.position; // to come back to it as it was
    let step = this.step + by;
    while (here?.left && same(steps[step]?.left ?? steps[step]?.position, here.left)) step += by;
    if (steps[step]) this.go(this.place, step);
    else if (this.slides[this.place + by]) this.go(this.place + by, by > 0 ? 0 : LAST);
  }

  go(place, step) {
    Object.assign(this, { place, early: 0 });
    const isDemo = this.prepare(place);
    const { player, steps, error } = this.demo ?? {};
    this.step = steps ? Math.min(step, steps.length - 1) : isDemo && !error ? step : 0;
    if (this.wholeWindow) history.replaceState(null, "", `#${place + 1}.${this.step}`);
    const shown = steps?.[this.step];
    const focused = this.root.contains(document.activeElement);
    if (!shown?.position || this.view?.player !== player) {
      this.view?.remove();
      this.view = null;
      this.stage.replaceChildren();
    }
    if (shown?.position) {
      if (this.wholeWindow) player.onchange = () => kept.write(player);
      player.set({ guess: player.spec.ask?.number ?? "", position: shown.left ?? shown.position });
      this.view ??= new ProjectedView(player, this.stage);
    } else if (shown) {
      for (const each of steps) delete each.left; // so that asking again gives the answer again
      const options = shown.options.map((option) => make("li", "", {}, option));
      this.stage.append(make("section", "asking", {},
        make("h2", "", {}, player.spec.ask.question), make("ol", "", { type: "A" }, ...options)));
    } else if (isDemo) {
      const words = error ? `This demo could not be shown. ${error}` : "Preparing the demo…";
      this.stage.append(make("section", "asking", {}, make("p", "", {}, words)));
    } else {
      this.stage.append(make("section", "slide", { innerHTML: this.slides[place].html }));
    }
    if (!shown?.position) { // while nobody is dragging, get the next demo ready
      this.slides.some((_, later) => later > place && this.prepare(later));
    }
    if (focused) this.root.focus({ preventScroll: true });
    this.menu.selectedIndex = place;
    const last = place === this.slides.length - 1 && this.step >= (steps?.length ?? 1) - 1;
    this.counter.textContent = last ? "The end" : `${place + 1} of ${this.slides.length}`;
    this.root.classList.toggle("evalteach-first", place === 0 && !shown?.position);
    this.fit();
  }

  fit() {
    const section = this.stage.querySelector("section");
    if (section) fitSlide(section);
    this.view?.fit();
  }

  press(event) {
    const { key, target } = event;
    const ours = this.wholeWindow || this.root.contains(target);
    if (!ours || event.ctrlKey || event.altKey || event.metaKey) return;
    if (key === "Tab") this.tabbed = true;
    // A control that was reached with Tab keeps its keys. One that was only clicked does not.
    const theirs = target.matches("input[type=text]") || (this.tabbed && target !== this.root);
    if (theirs && !key.startsWith("Page")) return;
    const player = this.view?.player;
    const click = (name) => [...this.stage.querySelectorAll(".evalteach-action")]
      .find((action) => action.textContent === name)?.click();
    if (FORWARD.includes(key) || BACK.includes(key)) {
      this.tabbed = false;
      this.advance(FORWARD.includes(key) ? 1 : -1);
    } else if (/^[-+=]$/.test(key)) {
      const lead = player?.spec.controls.findIndex((control) => control.kind === "slider");
      const stop = player?.position[lead + 1] + (key === "-" ? -1 : 1);
      if (player?.spec.controls[lead]?.stops[stop]) player.move(lead, stop);
    } else if (/^[1-9]$/.test(key)) this.view?.presets[key - 1]?.click();
    else if (key === "0") click("Reset");
    else if (/^n$/i.test(key)) click("New sample");
    else if (/^r$/i.test(key)) { // straight from the question to the picture, and back
      const picture = this.demo?.steps?.findIndex((step) => step.position);
      if (picture > 0) this.go(this.place, player ? 0 : picture);
    } else if (/^f$/i.test(key)) {
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    } else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

const lectureWidget = {
  render({ model, el }) {
    const projected = "voila" in document.body.dataset;
    const slow = projected ? "Still drawing this picture…" : SILENT;
    const [feeds, waiting] = [new Map(), new Map()];
    const send = (request) => {
      try {
        model.send(request);
      } catch {
        // No answer will come, and the notice says so.
      }
    };
    let unanswered = 0;
    const receive = ({ slide, spec, error, ...reply }) => {
      unanswered = 0;
      lecture.notice.textContent = "";
      if (spec && !feeds.has(slide)) {
        feeds.set(slide, new KernelFeed((request) => send({ slide, ...request }), slow));
        waiting.get(slide)?.resolve(new Player(spec, feeds.get(slide)));
      } else if (error) waiting.get(slide)?.reject(error);
      else if (reply.frames) feeds.get(slide)?.receive(reply);
    };
    model.on("msg:custom", receive);
    const load = (slide) => new Promise((resolve, reject) => {
      waiting.set(slide, { resolve, reject });
      send({ slide });
    });
    const lecture = new Lecture(el, model.get("slides"), load, projected);
    const pulse = projected && setInterval(() => {
      const kernel = model.widget_manager?.kernel;
      if (kernel?.status === "busy" && kernel.connectionStatus === "connected") return;
      if (unanswered++ > 3) lecture.notice.textContent = GONE;
      send({});
    }, 2000);
    return () => {
      clearInterval(pulse);
      model.off("msg:custom", receive);
      lecture.remove();
    };
  },
};
