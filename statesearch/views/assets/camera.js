// Zooms and pans by wheel, drag and pinch. Panels of one map share a camera, and so stay comparable.
// A box is [left, top, right, bottom], in the drawing's own units.
const emptyBox = () => [Infinity, Infinity, -Infinity, -Infinity];

function include(box, [x, y]) {
  box[0] = Math.min(box[0], x);
  box[1] = Math.min(box[1], y);
  box[2] = Math.max(box[2], x);
  box[3] = Math.max(box[3], y);
  return box;
}

class Camera {
  // `closest` is the greatest scale, and `closestFit` the greatest that fitting a box may choose.
  constructor(whole, { closest, closestFit, margin }) {
    Object.assign(this, { whole, closest, closestFit, margin, home: emptyBox(), listeners: [] });
    Object.assign(this, { x: 0, y: 0, scale: 1, width: 1, height: 1 });
    this.pointer = null; // where the user is pointing, on the screen
    this.chosen = -1; // the place of a map that is marked while there is no pointer on it
    this.keepInView = () => this.goHome(); // what to do when a panel changes size; null once the user has moved
  }

  toScreen([x, y]) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  toWorld([x, y]) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  changed() {
    for (const listener of this.listeners) listener();
  }

  scaleFor([left, top, right, bottom]) {
    const room = (size) => Math.max(size - 2 * this.margin, size * 0.8);
    return Math.min(this.closestFit, room(this.width) / (right - left), room(this.height) / (bottom - top));
  }

  fit(box) {
    this.keepInView = () => this.fit(box);
    this.scale = this.scaleFor(box);
    this.centre([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]);
  }

  goHome() {
    this.fit(this.home[0] === Infinity ? this.whole : this.home);
  }

  centre([x, y]) {
    this.x = Math.max(this.whole[0], Math.min(this.whole[2], x));
    this.y = Math.max(this.whole[1], Math.min(this.whole[3], y));
    this.changed();
  }

  // Marks a place of a map, and brings its point into view.
  choose(place, point) {
    Object.assign(this, { pointer: null, chosen: place });
    const [x, y] = this.toScreen(point);
    if (x > 0 && y > 0 && x < this.width && y < this.height) return this.changed();
    this.keepInView = null;
    this.centre(point);
  }

  pan(across, down) {
    this.keepInView = null;
    this.centre([this.x - across / this.scale, this.y - down / this.scale]);
  }

  // What is at this point of the screen stays there.
  zoom(factor, point = [this.width / 2, this.height / 2]) {
    const fixed = this.toWorld(point);
    this.scale = Math.max(this.scaleFor(this.whole) / 2, Math.min(this.closest, this.scale * factor));
    const [x, y] = this.toScreen(fixed);
    this.pan(point[0] - x, point[1] - y);
  }

  attach(viewport, listener) {
    this.listeners.push(listener);
    new ResizeObserver(() => {
      Object.assign(this, { width: viewport.clientWidth, height: viewport.clientHeight });
      if (this.keepInView) this.keepInView();
      else this.changed();
    }).observe(viewport);

    const fingers = new Map();
    const where = (event) => {
      const { left, top } = viewport.getBoundingClientRect();
      return [event.clientX - left - viewport.clientLeft, event.clientY - top - viewport.clientTop];
    };
    const pointAt = (point) => {
      this.pointer = point;
      this.changed();
    };
    viewport.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), where(event)); // a touchpad's pinch comes with Ctrl
    }, { passive: false });
    viewport.onpointerdown = (event) => {
      if (event.isTrusted) viewport.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, where(event));
      pointAt(where(event));
    };
    viewport.onpointermove = (event) => {
      const before = fingers.get(event.pointerId), now = where(event);
      if (!before) return pointAt(now);
      const [, other] = [...fingers].find(([id]) => id !== event.pointerId) ?? [];
      const reach = ([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
      fingers.set(event.pointerId, now);
      this.pointer = now;
      if (other) this.zoom(reach(now) / reach(before), other);
      else this.pan(now[0] - before[0], now[1] - before[1]);
    };
    viewport.onpointerup = viewport.onpointercancel = (event) => fingers.delete(event.pointerId);
    viewport.onpointerleave = (event) => event.pointerType === "mouse" && pointAt(null);
  }
}
