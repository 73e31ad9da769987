// A deck on the site. This follows lecture.js in one module.

const deck = document.querySelector("main");
const stored = JSON.parse(deck.querySelector("script").text);
const upright = matchMedia("screen and (width < 700px) and (orientation: portrait)");

// On a phone held upright, a figure keeps a size at which its words can be read.
class Deck extends Lecture {
  fit() {
    for (const figure of upright.matches ? this.stage.querySelectorAll("section > img") : []) {
      const box = make("div", "figure", { tabIndex: 0 });
      figure.replaceWith(box, make("p", "cue", {}, "Scroll the figure sideways, or turn your phone."));
      box.append(figure);
    }
    super.fit();
  }
}

// Each demo's slide holds its own frames.
const load = async (place) => storedPlayer(make("div", "", { innerHTML: stored[place].html }));
const lecture = new Deck(deck, stored, load, true);
upright.onchange = () => lecture.stage.querySelector(".evalteach-slide") && lecture.go(lecture.place, 0);
deck.querySelector(".evalteach-bar").prepend(document.querySelector(".way-out"));

function onPaper(slide) {
  const section = make("section", "slide", { innerHTML: slide.html });
  if (!slide.lesson) return section;
  const spec = specIn(section);
  const asked = spec.ask ? make("p", "asked", {}, `${spec.ask.question} `, make("b", "", {}, spec.ask.answer)) : "";
  return make("section", "slide", {}, asked, still(spec));
}

// Made now, so that their pictures are ready when the browser prints.
const sheets = make("div", "sheets", {}, ...stored.map((slide, k) => make("div", "lecture content", {},
  make("div", "frame", {}, make("div", "stage", {}, onPaper(slide)), make("div", "bar", {}, `${k + 1}`)))));

addEventListener("beforeprint", () => {
  document.body.append(sheets);
  for (const section of sheets.querySelectorAll(".evalteach-slide")) {
    fitSlide(section);
    // Paper cannot scroll, so on a slide that is too full the figures shrink with the words.
    if (section.matches(".evalteach-crowded")) section.classList.add("evalteach-shrunk");
    fitSlide(section, 0.15);
  }
});
addEventListener("afterprint", () => sheets.remove());
