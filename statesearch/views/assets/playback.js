// Replays a recorded search. The format of its steps is described in recording.py.
const UNSEEN = 0, OPEN = 1, CLOSED = 2;
const REOPENED = 1, UPDATED = 2, BACKWARD = 4, RESTART = -1, SUM = -Infinity;

class Playback {
  static async of(run, places) {
    const values = await Promise.all(run.values.map((each) => unpack(each, Float64Array)));
    return new Playback(await unpack(run.steps, Int32Array), values, run.bounds, places);
  }

  constructor(steps, values, bounds, places) {
    Object.assign(this, { steps, values, bounds });
    this.status = new Uint8Array(places);
    this.latest = new Int32Array(places); // twice the number of its last change, plus 1 if that was backward
    this.length = 0;
    for (let at = 0; at < steps.length; at += 3 + steps[at + 2]) this.length += steps[at + 1] !== RESTART;
    this.rewind();
  }

  // Calls `visit` with every place that the search ever touches.
  eachPlace(visit) {
    const { steps } = this;
    for (let at = 0; at < steps.length; at += 3 + steps[at + 2]) {
      for (let k = 0; k < steps[at + 2]; k++) visit(steps[at] + (steps[at + 3 + k] >> 3));
    }
  }

  rewind() {
    this.status.fill(UNSEEN);
    this.counters = { expanded: 0, generated: 0, reopened: 0 };
    this.at = this.changes = this.starts = this.iteration = 0;
    this.current = -1;
    this.changed = null; // null: everything must be painted again
  }

  set(place, status) {
    this.status[place] = status;
    this.changed?.push(place);
  }

  seek(expansions) {
    if (expansions < this.counters.expanded) this.rewind();
    const { steps, counters } = this;
    while (this.at < steps.length) {
      const place = steps[this.at], generated = steps[this.at + 1], count = steps[this.at + 2];
      if (counters.expanded >= expansions && !(generated === RESTART && counters.expanded === 0)) break;
      if (generated === RESTART) {
        this.start();
      } else {
        this.set(place, CLOSED);
        this.current = place;
        counters.expanded += 1;
        counters.generated += generated;
      }
      for (let k = 0; k < count; k++) {
        const change = steps[this.at + 3 + k], other = place + (change >> 3);
        if ((change & 3) !== UPDATED) this.set(other, OPEN);
        this.latest[other] = 2 * this.changes++ + (change & BACKWARD ? 1 : 0);
        counters.reopened += (change & 3) === REOPENED;
      }
      this.at += 3 + count;
    }
  }

  start() {
    if (this.counters.expanded > 0) {
      this.status.fill(UNSEEN);
      this.changed = null;
    }
    if (this.bounds[this.starts] !== this.bounds[this.starts - 1]) this.iteration += 1;
    this.starts += 1;
  }

  // Which iteration of IDA* this is; empty for other algorithms.
  stage() {
    return this.bounds.length ? `Iteration ${this.iteration}, with the bound ${this.bounds[this.starts - 1]}` : "";
  }

  // The g, h and f of a place that has been reached. Any that was not worked out is NaN.
  valuesAt(place) {
    const [g, h, f] = this.values.map((column) => column[this.latest[place] >> 1]);
    return [g, h, f === SUM ? g + h : f];
  }

  describe(place) {
    if (this.status[place] === UNSEEN) return "not reached";
    const values = this.valuesAt(place).flatMap((value, k) => (Number.isNaN(value) ? [] : `${"ghf"[k]} ${amount(value)}`));
    const side = this.latest[place] & 1 ? " from the goal" : "";
    return [(this.status[place] === OPEN ? "open" : "closed") + side, ...values].join(", ");
  }

  // The places that changed since the last call, or null for all of them.
  takeChanges() {
    const changed = this.changed;
    this.changed = [];
    return changed;
  }
}
