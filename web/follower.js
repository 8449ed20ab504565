// Where in the score a singer is, from the pitch so far: dynamic time warping, a frame at a time.
// It ignores octaves, and keeps to the written tempo while the pitch tells it nothing.

export const FRAME_S = 0.04;
const REVISED_FRAMES = 75; // further back, the path stays where it was drawn
// Costs are in semitones of miss.
const MOVE_COSTS = [0.25, 0, 0.3]; // for staying, one step and two
const MAX_MISS = 2;
const BREATH_COST = 0.3;
const LONGEST_REST_S = 0.4; // that a singer must wait out

const folded = (semitones) => semitones - 12 * Math.round(semitones / 12);

// The score as frames of {timeS, target, isRest}, with its long rests cut short.
function framesOf(notes) {
  return notes.flatMap(({ onset_s, offset_s, target }, i) => {
    const fromS = Math.max(onset_s - LONGEST_REST_S, notes[i - 1]?.offset_s ?? onset_s - FRAME_S);
    return Array.from({ length: Math.max(Math.round((offset_s - fromS) / FRAME_S), 1) }, (_, k) => {
      const timeS = fromS + k * FRAME_S;
      return { timeS, target, isRest: timeS < onset_s - FRAME_S / 2 };
    });
  });
}

export class Follower {
  points = []; // [time in the score, pitch in the written octave or 0], for each frame
  #frames;
  #costs;
  #recent = []; // {midi, moves}, for the last frames

  constructor(notes) {
    this.#frames = framesOf(notes);
    this.#costs = Float32Array.from(this.#frames, (_, at) => (at ? Infinity : 0));
  }

  // `midi` is 0 where nobody sings.
  take(midi) {
    const costs = this.#costs;
    const moves = new Uint8Array(costs.length);
    let best = costs.length - 1;
    for (let at = costs.length - 1; at >= 0; at--) {
      const { target, isRest } = this.#frames[at];
      let least = costs[at] + (midi ? MOVE_COSTS[0] : 0);
      for (let move = 1; move < MOVE_COSTS.length && move <= at; move++) {
        const cost = costs[at - move] + MOVE_COSTS[move];
        if (cost < least) [least, moves[at]] = [cost, move];
      }
      const miss = isRest ? MAX_MISS : Math.min(Math.abs(folded(midi - target)), MAX_MISS);
      costs[at] = least + (midi ? miss : at ? BREATH_COST : 0);
      if (costs[at] <= costs[best]) best = at;
    }
    this.#recent = [...this.#recent.slice(-REVISED_FRAMES), { midi, moves }];
    this.points.push(null);
    this.#revise(best);
  }

  #revise(at) {
    this.#recent.toReversed().forEach(({ midi, moves }, age) => {
      const { timeS, target } = this.#frames[at];
      this.points[this.points.length - 1 - age] = [timeS, midi && target + folded(midi - target)];
      at -= moves[at];
    });
  }
}
