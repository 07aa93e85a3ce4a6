// Draw a biplot on a canvas. One scale serves both axes, so distances and angles stay true.

const MARGIN = { left: 58, top: 6, right: 6, bottom: 44 };
const FONT = 'px Arial, Helvetica, "Liberation Sans", sans-serif';
const MOST_ALL_NAMED = 40, MOST_MATCHES_NAMED = 8;
const HOLLOW = 1, STAR = 2;

function written(value, digits) {
  const size = Math.abs(value);
  const notation = size && (size < 1e-5 || size >= 1e10) ? "scientific" : "standard";
  const style = { maximumSignificantDigits: digits, notation, signDisplay: "negative" };
  return Number.isNaN(value) ? "–" : value.toLocaleString(document.documentElement.lang, style);
}

class Biplot {
  constructor(canvas, data) {
    Object.assign(this, { canvas, data, pen: canvas.getContext("2d", { willReadFrequently: true }), zoom: 1 });
    this.shapes = Object.fromEntries(Object.entries(data.shapes).map(([name, d]) => [name, new Path2D(d)]));
  }

  // A scene has the rows' `x` and `y`, the `plane` that Python laid out, and the axes' `titles`.
  show(scene) {
    const [low, high] = scene.plane.view;
    Object.assign(this, scene, { zoom: 1, centre: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2] });
  }

  get width() { return this.canvas.clientWidth - MARGIN.left - MARGIN.right; }
  get height() { return this.canvas.clientHeight - MARGIN.top - MARGIN.bottom; }

  // Pixels for one unit.
  get scale() {
    const [low, high] = this.plane.view;
    return this.zoom * Math.min(this.width / (high[0] - low[0]), this.height / (high[1] - low[1]));
  }

  // A function from the plane to the canvas.
  get placing() {
    const { scale, centre } = this, x = MARGIN.left + this.width / 2, y = MARGIN.top + this.height / 2;
    return (across, up) => [x + scale * (across - centre[0]), y - scale * (up - centre[1])];
  }

  pixelOf(row) { return this.placing(this.x[row], this.y[row]); }

  move(right, down) {
    this.centre = [this.centre[0] + right / this.scale, this.centre[1] - down / this.scale];
  }

  // What lies under `pixel` stays there.
  magnify(factor, pixel = this.placing(...this.centre)) {
    const [x, y] = this.placing(...this.centre), offset = [pixel[0] - x, pixel[1] - y];
    this.move(...offset);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1e-3), 1e4);
    this.move(-offset[0], -offset[1]);
  }

  rowsInView() {
    const { centre, x, y } = this, across = this.width / this.scale / 2, up = this.height / this.scale / 2;
    return [...x.keys()].filter((row) => Math.abs(x[row] - centre[0]) <= across && Math.abs(y[row] - centre[1]) <= up);
  }

  nearest([left, top], reach) {
    const place = this.placing;
    let found = null;
    for (const row of this.visible) {
      const [x, y] = place(this.x[row], this.y[row]), distance = Math.hypot(x - left, y - top);
      if (distance < reach) [found, reach] = [row, distance];
    }
    return found;
  }

  draw({ colouring, arrows, matches, chosen }) {
    const { canvas, pen, plane, data: { palette, names } } = this, ratio = devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio].map(Math.round);
    pen.scale(ratio, ratio);
    pen.textBaseline = "middle";
    [this.visible, this.taken] = [this.rowsInView(), []];
    this.drawAxes();
    this.clipped(() => {
      const place = this.placing, at = (row) => place(this.x[row], this.y[row]);
      this.drawRows(colouring, matches.length > 0);
      if (arrows) this.drawArrows();
      for (const row of matches) this.ring(at(row), palette.vermilion);
      const found = matches.length <= MOST_MATCHES_NAMED ? matches : matches.slice(0, 1);
      for (const row of found.filter((row) => row !== chosen)) this.label(names[row], at(row), palette.ink, "bold 12", 9);
      for (const [name, tip] of arrows ? plane.arrows : []) this.label(name, place(...tip), palette.variables, "12");
      for (const [name, tip] of arrows ? [...plane.extra, ...plane.means] : []) {
        this.label(name, place(...tip), palette.supplementary, "italic 12");
      }
      const unnamed = new Set(this.visible.length <= MOST_ALL_NAMED ? this.visible : plane.named);
      for (const row of [...found, chosen]) unnamed.delete(row);
      for (const row of unnamed) this.label(names[row], at(row), palette.row_names, "11");
    });
    this.picture = pen.getImageData(0, 0, canvas.width, canvas.height);
  }

  // Over the last drawing, so that pointing is quick however many rows there are.
  highlight(row) {
    this.pen.putImageData(this.picture, 0, 0);
    if (row === null) return;
    this.clipped(() => {
      const { pen, data } = this, [x, y] = this.pixelOf(row);
      this.ring([x, y], data.palette.ink);
      pen.font = `bold 12${FONT}`;
      const width = pen.measureText(data.names[row]).width + 12;
      const left = Math.max(Math.min(x - width / 2, MARGIN.left + this.width - width), MARGIN.left);
      const top = y - 32 < MARGIN.top ? y + 11 : y - 32;
      pen.fillStyle = data.palette.ink;
      pen.fillRect(left, top, width, 21);
      Object.assign(pen, { fillStyle: "#fff", textAlign: "left" }).fillText(data.names[row], left + 6, top + 11);
    });
  }

  clipped(draw) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(MARGIN.left, MARGIN.top, this.width, this.height);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  drawAxes() {
    const { pen, width, height, scale, centre, data: { palette } } = this, place = this.placing;
    const rough = 60 / scale, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
    const ticks = (middle, length) => {
      const first = Math.ceil((middle - length / scale / 2) / step), last = Math.floor((middle + length / scale / 2) / step);
      return Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step);
    };
    const bottom = MARGIN.top + height, colourOf = (tick) => (tick ? "#eef1f4" : palette.faint);
    Object.assign(pen, { font: `11.5${FONT}`, fillStyle: palette.muted, textAlign: "center" });
    for (const tick of ticks(centre[0], width)) {
      const [x] = place(tick, 0);
      this.stroke([[x, MARGIN.top], [x, bottom]], colourOf(tick));
      pen.fillText(written(tick, 9), x, bottom + 12);
    }
    pen.textAlign = "right";
    for (const tick of ticks(centre[1], height)) {
      const [, y] = place(0, tick);
      this.stroke([[MARGIN.left, y], [MARGIN.left + width, y]], colourOf(tick));
      pen.fillText(written(tick, 9), MARGIN.left - 6, y, MARGIN.left - 22);
    }
    pen.strokeStyle = palette.faint;
    pen.strokeRect(MARGIN.left, MARGIN.top, width, height);
    Object.assign(pen, { font: `12.5${FONT}`, fillStyle: palette.ink, textAlign: "center" });
    pen.fillText(this.titles[0], MARGIN.left + width / 2, bottom + 33);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(this.titles[1], -MARGIN.top - height / 2, 8);
    pen.restore();
  }

  drawRows({ codes, colours, shapes }, faded) {
    const { pen, data: { dot, marks } } = this, place = this.placing, ratio = devicePixelRatio;
    const closer = Math.max(this.zoom, 1) ** 0.35, usual = Math.min(dot.radius * closer, 4.5);
    pen.save();
    pen.globalAlpha = Math.min(dot.opacity * closer, 0.95) * (faded ? 0.4 : 1);
    pen.lineWidth = 1 / usual;
    for (const row of this.visible) {
      const [x, y] = place(this.x[row], this.y[row]), star = marks[row] === STAR;
      const size = ratio * (star ? 5.6 : usual), shape = this.shapes[star ? "*" : shapes.at(codes[row])];
      pen.setTransform(size, 0, 0, size, ratio * x, ratio * y);
      pen.fillStyle = pen.strokeStyle = colours.at(codes[row]);
      marks[row] === HOLLOW ? pen.stroke(shape) : pen.fill(shape);
    }
    pen.restore();
  }

  drawArrows() {
    const { pen, plane, data: { palette } } = this, place = this.placing, origin = place(0, 0);
    if (plane.circle) {
      pen.beginPath();
      pen.arc(...origin, plane.circle * this.scale, 0, 2 * Math.PI);
      // Dashing a circle far larger than the canvas would be slow.
      pen.setLineDash(this.zoom < 20 ? [4, 4] : []);
      Object.assign(pen, { strokeStyle: palette.variables, lineWidth: 0.8 }).stroke();
    }
    const kinds = [[plane.arrows, palette.variables, []], [plane.extra, palette.supplementary, [5, 3]]];
    for (const [arrows, colour, dashes] of kinds) {
      for (const [, tip] of arrows) {
        const [x, y] = place(...tip), heading = Math.atan2(y - origin[1], x - origin[0]);
        const wing = (turn) => [x - 8 * Math.cos(heading + turn), y - 8 * Math.sin(heading + turn)];
        pen.setLineDash(dashes);
        this.stroke([origin, [x, y]], colour, 1.3);
        pen.setLineDash([]);
        this.stroke([wing(0.33), [x, y], wing(-0.33)], colour);
        Object.assign(pen, { fillStyle: colour }).fill();
      }
    }
    Object.assign(pen, { strokeStyle: palette.supplementary, lineWidth: 1.6 }).setLineDash([]);
    for (const [x, y] of plane.means.map(([, mean]) => place(...mean))) pen.strokeRect(x - 3.5, y - 3.5, 7, 7);
  }

  stroke(points, strokeStyle, lineWidth = 1) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
    Object.assign(this.pen, { strokeStyle, lineWidth }).stroke();
  }

  ring([x, y], strokeStyle) {
    this.pen.beginPath();
    this.pen.arc(x, y, 6.5, 0, 2 * Math.PI);
    Object.assign(this.pen, { strokeStyle, lineWidth: 2.2 }).stroke();
  }

  // In the first free place around the point, starting on the side away from the origin.
  label(text, [x, y], fillStyle, font, gap = 5) {
    const { pen } = this, [left, top] = this.placing(0, 0);
    pen.font = font + FONT;
    const half = pen.measureText(text).width / 2, outwards = Math.atan2(y - top, x - left);
    const fits = (a, b) => Math.abs(a - MARGIN.left - this.width / 2) + half <= this.width / 2
      && Math.abs(b - MARGIN.top - this.height / 2) + 6 <= this.height / 2
      && this.taken.every(([c, d, other]) => Math.abs(a - c) > half + other + 2 || Math.abs(b - d) > 12);
    const side = (share) => Math.max(-1, Math.min(1, 1.6 * share));
    const spot = [0, 1, -1, 2, -2, 3, -3, 4]
      .map((turn) => outwards + (turn * Math.PI) / 4)
      .map((angle) => [x + (half + gap) * side(Math.cos(angle)), y + (5 + gap) * side(Math.sin(angle))])
      .find((candidate) => fits(...candidate));
    if (!spot) return;
    this.taken.push([...spot, half]);
    Object.assign(pen, { fillStyle, strokeStyle: "#fff", lineWidth: 3, lineJoin: "round", textAlign: "center" });
    pen.strokeText(text, ...spot);
    pen.fillText(text, ...spot);
  }
}
