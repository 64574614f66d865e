// Replays a recorded search. The format of `steps` is described in scene.py.
const UNSEEN = 0, OPEN = 1, CLOSED = 2, REOPENED = 1, RESTART = -1;

async function unpack(text, Type) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

class Playback {
  constructor(steps, places) {
    this.steps = steps;
    this.status = new Uint8Array(places);
    this.length = 0;
    for (let at = 0; at < steps.length; at += 3 + steps[at + 2]) this.length += steps[at + 1] !== RESTART;
    this.rewind();
  }

  rewind() {
    this.status.fill(UNSEEN);
    this.counters = { expanded: 0, generated: 0, reopened: 0 };
    this.at = 0;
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
      const starting = generated === RESTART;
      if (counters.expanded >= expansions && !(starting && counters.expanded === 0)) break;
      if (starting && counters.expanded > 0) {
        this.status.fill(UNSEEN);
        this.changed = null;
      }
      this.set(place, starting ? OPEN : CLOSED);
      if (!starting) {
        this.current = place;
        counters.expanded += 1;
        counters.generated += generated;
      }
      for (let k = 0; k < count; k++) {
        const change = steps[this.at + 3 + k];
        this.set(place + (change >> 2), OPEN);
        counters.reopened += (change & 3) === REOPENED;
      }
      this.at += 3 + count;
    }
  }

  // The places that changed since the last call, or null for all of them.
  takeChanges() {
    const changed = this.changed;
    this.changed = [];
    return changed;
  }
}
