// A demo's picture, or one part of it, with its grips. This follows player.js in one module.

// `box` is the part's left, top, width and height, in points. Only the first part is described to
// a screen reader, since its sentence covers them all.
class Picture {
  constructor(player, box, described) {
    Object.assign(this, { player, box, id: uniqueId(), grips: [] });
    const layer = (attributes) => drawn("svg", { viewBox: box.join(" "), ...attributes });
    const hidden = { "aria-hidden": "true" };
    const backdrop = layer(hidden);
    backdrop.innerHTML = this.own(player.spec.backdrop, "b");
    this.marks = layer({ class: "evalteach-marks", ...(described ? { role: "img" } : hidden) });
    this.guesses = layer({ class: "evalteach-guesses", ...hidden });
    this.element = make("div", "picture", {}, backdrop, this.marks, this.guesses, ...this.zones());
    this.element.style.setProperty("--points", box[2]);
  }

  // Python leaves a mark before each id, so that two layers on a page never share one.
  own(elements, layer) {
    return elements.replaceAll("\x01", this.id + layer);
  }

  // A ruler's panel as shares of this part, or nothing if it lies in another.
  panelOf(ruler) {
    const { box, player } = this;
    const [left, top, width, height] = ruler.box
      .map((share, k) => (share * player.spec.size[k % 2] - (k < 2 ? box[k] : 0)) / box[2 + k % 2]);
    const middle = [left + width / 2, top + height / 2];
    return middle.every((share) => share === clamp(share)) && [left, top, width, height];
  }

  // One zone for each panel that has something to drag, with a grip for each such control.
  zones() {
    const zones = new Map();
    this.player.spec.controls.forEach((control, k) => (control.on ?? []).forEach((ruler, r) => {
      const [key, panel] = [String(ruler.box), this.panelOf(ruler)];
      if (!panel) return;
      if (!zones.has(key)) zones.set(key, make("div", "panel zone", { ariaHidden: "true" }));
      const zone = zones.get(key);
      const [left, top, width, height] = panel.map(percent);
      Object.assign(zone.style, { left, top, width, height });
      const element = make("div", "grip", { title: `Drag to set: ${control.label}` });
      element.dataset.axis = ruler.axis;
      const places = () => this.frame?.places?.[control.name]?.[r];
      this.grips.push({ zone, element, axis: ruler.axis, control: k, places });
      zone.append(element);
    }));
    for (const zone of zones.values()) this.makeDraggable(zone);
    return zones.values();
  }

  makeDraggable(zone) {
    const grips = this.grips.filter((grip) => grip.zone === zone);
    zone.dataset.axes = [...new Set(grips.map((grip) => grip.axis))].sort().join("");
    const shares = (event) => {
      const { left, bottom, width, height } = zone.getBoundingClientRect();
      return { x: (event.clientX - left) / width, y: (bottom - event.clientY) / height };
    };
    let held = [];
    let unsure = false; // where a finger came down, while it may only mean to scroll
    const follow = (event) => {
      for (const { places, axis, control } of held.filter((grip) => grip.places())) {
        this.player.move(control, nearest(places(), shares(event)[axis]));
      }
    };
    zone.onpointerdown = (event) => {
      if (event.button || !this.frame?.places) return;
      const distance = ({ places, axis, control }) =>
        Math.abs(places()[this.player.position[control + 1]] - shares(event)[axis]);
      const byDistance = [...grips].sort((a, b) => distance(a) - distance(b));
      const gripped = grips.filter((grip) => grip.element === event.target);
      held = gripped.length ? gripped
        : [...zone.dataset.axes].map((axis) => byDistance.find((grip) => grip.axis === axis));
      zone.setPointerCapture(event.pointerId);
      unsure = event.pointerType === "touch" && gripped[0]?.axis !== "y" && event;
      if (event.pointerType !== "touch") follow(event);
    };
    zone.onpointermove = (event) => {
      if (unsure) {
        const [across, up] = [event.clientX - unsure.clientX, event.clientY - unsure.clientY].map(Math.abs);
        if (across < Math.max(up, 10)) return;
      }
      unsure = false;
      follow(event);
    };
    zone.onpointerup = follow;
    zone.onlostpointercapture = () => (held = []);
  }

  // While the wanted frame is on its way, the last one stays.
  show(frame, waiting) {
    if (frame !== this.frame) {
      this.frame = frame;
      this.marks.innerHTML = this.own(frame.marks ?? "", "m");
      this.marks.setAttribute("aria-label", frame.error ?? frame.sentence);
    }
    this.marks.setAttribute("aria-busy", waiting);
    for (const { element, axis, control, places } of this.grips) {
      const share = places()?.[this.player.position[control + 1]] ?? 0;
      element.style[axis === "x" ? "left" : "bottom"] = percent(clamp(share));
    }
  }

  // Whether a label of this frame lies across a cut. The cuts were chosen for the opening frame.
  isCut() {
    const { parts, size } = this.player.spec;
    return wordBoxes(this.marks, this.box).some(({ x, y, width, height }) => {
      const [from, to, middle] = [Math.max(x + 5, 0), Math.min(x + width - 5, size[0]), y + height / 2];
      return parts.some(([left, top, wide, high]) =>
        middle > top && middle < top + high && [left, left + wide].some((edge) => from < edge && edge < to));
    });
  }

  // This measures the picture's words, so it may have to wait until the picture is laid out.
  markGuess(tag, guess) {
    const { ask, size } = this.player.spec;
    const rulers = ask?.on.filter((ruler) => this.panelOf(ruler)) ?? [];
    if (!rulers.length || this.guesses.firstChild || !this.element.clientWidth) return;
    const words = wordBoxes(this.element, this.box);
    for (const ruler of rulers) markGuess(this.guesses, tag, ask, guess, ruler, size, this.box, words);
  }
}
