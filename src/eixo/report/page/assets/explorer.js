// The explorer's controls: by pointer, by touch and by keyboard.

const ZOOM = 1.5, STEP = 50, REACH = 14, MOST_LISTED = 50;

const unpacked = (text, Type) => new Type(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer);
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const made = (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className });

function explore(root) {
  const part = (selector) => root.querySelector(selector), control = (name) => part(`[name="${name}"]`);
  const data = JSON.parse(part("script").textContent), { words, names } = data;
  const [scores, values] = [data.scores, data.values].map((text) => unpacked(text, Float32Array));
  data.marks = unpacked(data.marks, Int8Array);
  for (const colouring of data.colourings) colouring.codes = unpacked(colouring.codes, Int8Array);
  const canvas = part("canvas"), plot = (canvas.biplot = new Biplot(canvas, data));
  const colouring = () => data.colourings[control("colour").value];
  const counted = (template, count) => template.replace("{count}", written(count, 9));
  let axes = [0, 1], matches = [], chosen = null, shown, plainNames, pending;

  function setScene() {
    const picked = [control("across"), control("up")].map((select) => Number(select.value));
    // Picking the other axis's component swaps the two.
    axes = picked[0] === picked[1] ? axes.toReversed() : picked;
    [control("across").value, control("up").value] = axes;
    const scaling = control("scaling").value, plane = data.planes[`${Math.min(...axes)} ${Math.max(...axes)} ${scaling}`];
    const turned = (point) => (axes[0] < axes[1] ? point : point.toReversed());
    const [arrows, extra, means] = [plane.arrows, plane.extra, plane.means].map((some) => some.map(([name, at]) => [name, turned(at)]));
    const [x, y] = axes.map((axis) => Float64Array.from(names, (_, row) => scores[row * data.components.length + axis] * data.units[scaling][axis]));
    plot.show({ x, y, titles: axes.map((axis) => data.components[axis]), plane: { ...plane, view: plane.view.map(turned), arrows, extra, means } });
    draw();
  }

  function draw() {
    if (!canvas.clientWidth) return;
    plot.draw({ colouring: colouring(), arrows: control("arrows").checked, matches, chosen });
    const outside = names.length - plot.visible.length;
    part(".caption").textContent = `${plot.plane.caption} ${outside ? counted(words.outside, outside) : ""}`;
    shown = undefined;
    point(null);
  }

  function drawSoon() {
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(draw);
  }

  function setColour() {
    part(".key").innerHTML = colouring().key; // written, and escaped, in Python
    draw();
  }

  // Show the row under the pointer or, failing that, the chosen one.
  function point(row) {
    row ??= chosen;
    if (row === shown) return;
    plot.highlight((shown = row));
    part(".details").replaceChildren(...(row === null ? [made("p", words.idle, "aside")] : details(row)));
  }

  function details(row) {
    const list = (pairs) => {
      const element = document.createElement("dl");
      element.append(...pairs.flatMap(([name, value]) => [made("dt", name), made("dd", value)]));
      return element;
    };
    const groups = data.colourings.map(({ name, levels, codes }) => [name, levels[codes[row]]]).filter(([, level]) => level);
    return [
      made("h4", names[row]),
      list([...groups, ...[plot.x, plot.y].map((along, axis) => [plot.titles[axis], written(along[row], 4)])]),
      list(data.variables.map((name, column) => [name, written(values[row * data.variables.length + column], 7)])),
      made("p", data.rest, "aside"),
    ];
  }

  function choose(row) {
    chosen = row;
    if (row !== null && !plot.rowsInView().includes(row)) plot.centre = [plot.x[row], plot.y[row]];
    draw();
  }

  // Whole names come first, then the shortest. Case and accents do not count.
  function search() {
    const wanted = plain(control("search").value);
    plainNames ??= names.map(plain);
    matches = wanted ? [...names.keys()].filter((row) => plainNames[row].includes(wanted)) : [];
    matches.sort((one, other) => names[one].length - names[other].length);
    part(".status").textContent = matches.length ? counted(words.found, matches.length) : wanted && words.none;
    const button = (row) => Object.assign(made("button", names[row]), { onclick: () => choose(row) });
    part(".matches").replaceChildren(...matches.slice(0, MOST_LISTED).map(button));
    choose(matches[0] ?? null);
  }

  function step(by, rows) {
    const place = rows.indexOf(chosen);
    if (rows.length) choose(rows.at(place < 0 ? Math.min(by, 0) : (place + by) % rows.length));
  }

  const zoomBy = (factor) => () => {
    plot.magnify(factor, chosen !== null && plot.visible.includes(chosen) ? plot.pixelOf(chosen) : undefined);
    draw();
  };
  const moveBy = (right, down) => () => { plot.move(right * STEP, down * STEP); draw(); };
  const reset = () => { plot.show({ plane: plot.plane }); draw(); };
  const keys = {
    arrowleft: moveBy(-1, 0), arrowright: moveBy(1, 0), arrowup: moveBy(0, -1), arrowdown: moveBy(0, 1),
    "+": zoomBy(ZOOM), "=": zoomBy(ZOOM), "-": zoomBy(1 / ZOOM), 0: reset,
    n: () => step(1, plot.visible), p: () => step(-1, plot.visible), escape: () => choose(null),
  };
  canvas.onkeydown = (event) => {
    const act = keys[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  };

  let drag = null;
  const pixel = (event) => [event.offsetX, event.offsetY];
  canvas.onpointerdown = (event) => {
    drag = { from: pixel(event), moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!drag) return point(plot.nearest(pixel(event), REACH));
    const [right, down] = pixel(event).map((now, axis) => drag.from[axis] - now);
    if (!drag.moved && Math.hypot(right, down) < 4) return;
    plot.move(right, down);
    drag = { from: pixel(event), moved: true };
    drawSoon();
  };
  canvas.onpointerup = (event) => {
    if (drag && !drag.moved) choose(plot.nearest(pixel(event), REACH));
    drag = null;
  };
  canvas.onpointercancel = canvas.onpointerleave = () => { drag = null; point(null); };
  // The plain wheel scrolls the page. A pinch on a touchpad comes as Ctrl and the wheel.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    plot.magnify(ZOOM ** -Math.max(-1, Math.min(1, event.deltaY / 50)), pixel(event));
    drawSoon();
  }, { passive: false });

  for (const name of ["across", "up", "scaling"]) control(name).onchange = setScene;
  control("colour").onchange = setColour;
  control("arrows").onchange = draw;
  control("search").oninput = search;
  control("zoom-in").onclick = zoomBy(ZOOM);
  control("zoom-out").onclick = zoomBy(1 / ZOOM);
  control("reset").onclick = reset;
  part("form").onsubmit = (event) => { event.preventDefault(); step(1, matches); };

  root.hidden = false;
  setScene();
  setColour();
  new ResizeObserver(drawSoon).observe(canvas);
}

document.querySelectorAll("#explorer").forEach(explore);
