// Draws the spectrogram, the time axis and the piano roll, for the part that is in view.

// A missed note has no time of its own, so it shares the gap between its sung neighbours.
function placeMissed(missed, fromS, toS) {
  const lengthS = Math.max((toS - fromS) / missed.length, 0.1);
  const firstS = (fromS + toS - lengthS * missed.length) / 2;
  return missed.map((note, i) => ({
    ...note,
    onset_s: firstS + i * lengthS,
    offset_s: firstS + (i + 1) * lengthS,
  }));
}

function notesToDraw() {
  if (facts.notes) return facts.notes.notes.map((note) => ({ ...note, sung_midi: note.midi }));
  const placed = [];
  let missed = [];
  let shift = intonation.key_shift_semitones;
  for (const written of intonation.notes) {
    shift = written.new_key_shift ?? shift;
    const target = written.written_midi + shift + intonation.reference_cents / 100;
    const note = { ...written, target: followsScore ? target : null };
    if (note.sung_midi === null) {
      missed.push(note);
      continue;
    }
    if (placed.length) placed.push(...placeMissed(missed, placed.at(-1).offset_s, note.onset_s));
    placed.push(note);
    missed = [];
  }
  return placed;
}

const notes = notesToDraw();
const rollRange = pianoRoll.rangeOf(notes);

const levels = bytesOf("levels");
const shares = bytesOf("shares");
const loudest = levels.reduce((most, level) => Math.max(most, level), RANGE_DB / picture.step_db);

// What each share of the voice adds to the level of the mix.
function gainsOf(stem) {
  return Float32Array.from({ length: 256 }, (_, share) => {
    const gain = { mix: 1, voice: share / 255, band: 1 - share / 255 }[stem];
    return (20 * Math.log10(gain + 1e-4)) / picture.step_db;
  });
}

function palette() {
  const context = element("canvas", { width: 256, height: 1 }).getContext("2d");
  const ramp = context.createLinearGradient(0, 0, 256, 0);
  ["#0b0a14", "#251552", "#6a2072", "#b93f62", "#f08a4b", "#fdeeb0"].forEach((colour, i) =>
    ramp.addColorStop(i / 5, colour),
  );
  context.fillStyle = ramp;
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
}

const COLOURS = palette();

// The part that is in view: its start in the file, its frames, and its melody.
function inView() {
  const intoS = (scroller.scrollLeft / scroller.clientWidth) * state.viewS;
  const firstFrame = Math.floor(intoS / picture.hop_s);
  const endFrame = Math.min(Math.ceil((intoS + state.viewS) / picture.hop_s) + 1, facts.hz.length);
  const points = facts.hz
    .slice(firstFrame, endFrame)
    .map((hz, i) => [frameTimeS(firstFrame + i), hz && 69 + 12 * Math.log2(hz / 440)]);
  return { leftS: facts.start_s + intoS, firstFrame, endFrame, points };
}

const frameTimeS = (frame) => facts.start_s + frame * picture.hop_s;
const sheetOf = (id, leftS, range) => pianoRoll.sheetOf(byId(id), leftS, state.viewS, range);

function spectrogramImage(firstFrame, frameCount, columnCount) {
  const rowCount = picture.row_count;
  const image = new ImageData(columnCount, rowCount);
  const pixels = new Uint32Array(image.data.buffer);
  const gains = gainsOf(state.stem);
  const scale = (255 * picture.step_db) / RANGE_DB;
  for (let column = 0; column < columnCount; column++) {
    const first = (firstFrame + Math.floor((column * frameCount) / columnCount)) * rowCount;
    for (let row = 0; row < rowCount; row++) {
      const shade = 255 + (levels[first + row] + gains[shares[first + row]] - loudest) * scale;
      pixels[(rowCount - 1 - row) * columnCount + column] = COLOURS[clamp(shade | 0, 0, 255)];
    }
  }
  const canvas = element("canvas", { width: columnCount, height: rowCount });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function drawSpectrogram({ leftS, firstFrame, endFrame, points }) {
  const lowMidi = picture.lowest_midi - 0.5 / picture.rows_per_semitone;
  const highMidi = lowMidi + picture.row_count / picture.rows_per_semitone;
  const sheet = sheetOf("spectrogram", leftS, [lowMidi, highMidi]);
  const { context, width, height, x, y } = sheet;
  const frameCount = Math.max(endFrame - firstFrame, 1);
  const image = spectrogramImage(firstFrame, frameCount, Math.min(frameCount, width));
  const left = x(frameTimeS(firstFrame - 0.5));
  context.drawImage(image, left, 0, x(frameTimeS(endFrame - 0.5)) - left, height);
  if (state.stem !== "band") {
    pianoRoll.trace(sheet, points);
    stroke(context, "#0b0a14b0", 3.5);
    stroke(context, "#35d6f0", 1.75);
  }
  for (let midi = picture.lowest_midi + 12; midi < highMidi - 2; midi += 12) {
    context.fillStyle = "#0b0a14b0";
    context.fillRect(0, y(midi) - 8, 24, 15);
    context.fillStyle = "#fff";
    context.fillText(noteName(midi), 4, y(midi));
  }
}

function drawAxis({ leftS }) {
  const { context, width, height, x } = sheetOf("axis", leftS);
  const steps = [1, 2, 5, 10, 15, 30, 60, 120, 300];
  const stepS = steps.find((step) => (step / state.viewS) * width > 60) ?? 600;
  context.fillStyle = themed("muted");
  for (let s = Math.floor(leftS / stepS) * stepS; s < leftS + state.viewS; s += stepS) {
    context.fillRect(x(s), 0, 1, 7);
    context.fillText(clock(s), x(s) + 4, height / 2);
  }
}

function drawRoll({ leftS, points }) {
  const line = { points, colour: "muted", width: 1 };
  pianoRoll.draw(byId("roll"), { leftS, viewS: state.viewS, range: rollRange, notes, line });
}

const percentOf = (timeS) => `${(100 * timeS) / facts.duration_s}%`;

function draw() {
  if (!scroller.clientWidth) return;
  byId("view").style.width = `${scroller.clientWidth}px`;
  byId("reel").style.width = `${(100 * facts.duration_s) / state.viewS}%`;
  const view = inView();
  drawSpectrogram(view);
  drawAxis(view);
  drawRoll(view);
  const left = percentOf((scroller.scrollLeft / scroller.clientWidth) * state.viewS);
  Object.assign(byId("window").style, { left, width: percentOf(state.viewS) });
  byId("window").hidden = byId("zoom-out").disabled = state.viewS >= facts.duration_s;
}
