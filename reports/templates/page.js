document.documentElement.classList.add("scripted");

const WIDEST_CHART = 760;
const NARROW_CHART = 560; // a legend in one row may not fit
const ONE_DECIMAL = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const GROUPED = { useGrouping: true }; // browsers leave four digits ungrouped in Portuguese
const PLAIN = { mode: "vega-lite", renderer: "svg", actions: false, tooltip: false, logLevel: 1 };

// Draws a chart as wide as its place, now and whenever that changes.
async function draw(place, spec) {
  const width = () => Math.min(place.clientWidth || WIDEST_CHART, WIDEST_CHART);
  const sized = { ...spec, width: width(), autosize: { type: "fit-x", contains: "padding" } };
  const legend = { ...THEME.legend, columns: width() < NARROW_CHART ? 1 : 0 };
  const config = { ...THEME, legend };
  const { view } = await vegaEmbed(place, sized, { config, defaultStyle: false, ...PLAIN });
  new ResizeObserver(() => view.width(width()).runAsync()).observe(place);
  return view;
}

// One row for each threshold. The page holds figures scaled to whole numbers.
function curveOf(group, { thresholds, measures }) {
  const marks = new Map(group.marks);
  return thresholds.map((threshold, step) => {
    const extrapolated = Boolean(group.curve.extrapolated[step]);
    const row = { threshold, extrapolated, ...marks.get(threshold) };
    for (const { name, digits } of measures) {
      for (const column of [name, `${name}_low`, `${name}_high`]) {
        const value = group.curve[column][step];
        row[column] = value === null ? null : value / 10 ** digits;
      }
    }
    return row;
  });
}

// A figure, and how sure it is in plain words.
function inWords(row, name, { locale, words }) {
  const style = name.endsWith("nnt") ? "decimal" : "percent";
  const write = (value) => value.toLocaleString(locale, { ...ONE_DECIMAL, style });
  const [value, low, high] = [row[name], row[`${name}_low`], row[`${name}_high`]];
  const bounded = low !== null && high !== null;
  const limits = (text) => text.replace("{low}", write(low)).replace("{high}", write(high));
  if (value === null) return [words.unknown, bounded ? limits(words.roughly) : ""];
  return [write(value), bounded && write(low) !== write(high) ? limits(words.likely) : ""];
}

async function explore(root) {
  const find = (selector) => root.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  const [picker, slider] = [find("select"), find("input")];
  const places = [...root.querySelectorAll("[data-curve]")];
  const views = await Promise.all(places.map((at) => draw(at, JSON.parse(at.dataset.curve))));
  let group, curve;
  let moved = false;

  function show(name, ...texts) {
    const lines = root.querySelectorAll(`[data-measure="${name}"] dd`);
    texts.forEach((text, index) => (lines[index].textContent = text));
  }

  function slide() {
    const step = slider.valueAsNumber;
    const threshold = data.thresholds[step];
    find("output").textContent = threshold.toLocaleString(data.locale);
    slider.setAttribute("aria-valuetext", threshold);
    if (!curve) return;
    for (const { name } of data.measures) show(name, ...inWords(curve[step], name, data));
    show("flagged", group.curve.flagged[step]?.toLocaleString(data.locale, GROUPED) ?? "–");
    find(".note").textContent = group.notes.find(([, steps]) => steps.includes(step))?.[0] ?? "";
    for (const view of views) view.signal("chosen", threshold).runAsync();
  }

  function pick() {
    group = data.groups[picker.selectedIndex];
    curve = group.curve && curveOf(group, data);
    find(".picked").textContent = group.name;
    find(".about").textContent = group.about;
    find(".figures").hidden = !curve;
    if (curve) {
      places.forEach((at, index) => (at.closest("figure").hidden = !group.drawn[index]));
      if (!moved) slider.value = data.thresholds.indexOf(group.threshold);
      // Each view writes on the rows that it is given, so each gets its own.
      for (const view of views) view.data("curve", structuredClone(curve)).resize();
    }
    slide();
  }

  picker.addEventListener("change", pick);
  slider.addEventListener("input", () => {
    moved = true;
    slide();
  });
  pick();
}

document.querySelectorAll(".explorer").forEach(explore);
for (const place of document.querySelectorAll("[data-chart]")) {
  draw(place, JSON.parse(place.dataset.chart));
}
