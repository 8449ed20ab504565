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
    const note = { ...written, target: written.written_midi + shift };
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

function errorColour(cents) {
  if (typeof cents !== "number") return "muted";
  if (Math.abs(cents) <= IN_TUNE_CENTS) return "good";
  return cents < 0 ? "flat" : "sharp";
}

function rollRange() {
  const pitches = notes.flatMap((note) => [note.sung_midi, note.target]).filter(Boolean);
  const low = pitches.length ? Math.min(...pitches) : 60;
  const high = pitches.length ? Math.max(...pitches) : 60;
  const margin = Math.max(1.5, (14 - (high - low)) / 2);
  return [low - margin, high + margin];
}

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

// Clears a canvas, and gives the means to draw times and pitches on it.
function sheetOf(id, [lowMidi, highMidi] = [0, 1]) {
  const canvas = byId(id);
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  const leftS = (scroller.scrollLeft / width) * state.viewS;
  return {
    context,
    width,
    height,
    leftS,
    firstFrame: Math.floor(leftS / picture.hop_s),
    endFrame: Math.min(Math.ceil((leftS + state.viewS) / picture.hop_s) + 1, facts.hz.length),
    x: (timeS) => ((timeS - leftS) / state.viewS) * width,
    y: (midi) => ((highMidi - midi) / (highMidi - lowMidi)) * height,
  };
}

function traceMelody({ context, firstFrame, endFrame, x, y }) {
  context.beginPath();
  context.lineJoin = "round";
  let before = 0;
  for (let frame = firstFrame; frame < endFrame; frame++) {
    const midi = facts.hz[frame] && 69 + 12 * Math.log2(facts.hz[frame] / 440);
    const isJoined = Math.abs(midi - before) < 3;
    if (midi) context[isJoined ? "lineTo" : "moveTo"](x(frame * picture.hop_s), y(midi));
    before = midi;
  }
}

function stroke(context, colour, lineWidth) {
  Object.assign(context, { strokeStyle: colour, lineWidth });
  context.stroke();
}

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

function drawSpectrogram() {
  const lowMidi = picture.lowest_midi - 0.5 / picture.rows_per_semitone;
  const highMidi = lowMidi + picture.row_count / picture.rows_per_semitone;
  const sheet = sheetOf("spectrogram", [lowMidi, highMidi]);
  const { context, width, height, firstFrame, endFrame, x, y } = sheet;
  const frameCount = Math.max(endFrame - firstFrame, 1);
  const image = spectrogramImage(firstFrame, frameCount, Math.min(frameCount, width));
  const left = x((firstFrame - 0.5) * picture.hop_s);
  context.drawImage(image, left, 0, x((endFrame - 0.5) * picture.hop_s) - left, height);
  if (state.stem !== "band") {
    traceMelody(sheet);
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

function drawAxis() {
  const { context, width, height, leftS, x } = sheetOf("axis");
  const steps = [1, 2, 5, 10, 15, 30, 60, 120, 300];
  const stepS = steps.find((step) => (step / state.viewS) * width > 60) ?? 600;
  context.fillStyle = themed("muted");
  const fromS = facts.start_s + leftS;
  for (let s = Math.floor(fromS / stepS) * stepS; s < fromS + state.viewS; s += stepS) {
    context.fillRect(x(s - facts.start_s), 0, 1, 7);
    context.fillText(clock(s), x(s - facts.start_s) + 4, height / 2);
  }
}

function drawNote({ context, x, y }, note, colours) {
  const left = x(note.onset_s - facts.start_s);
  const length = Math.max(x(note.offset_s - facts.start_s) - left - 1, 1);
  const semitone = y(0) - y(1);
  if (note.sung_midi !== null) {
    const thickness = Math.max(semitone * 0.65, 4);
    context.fillStyle = colours[errorColour(note.error_cents)];
    context.fillRect(left, y(note.sung_midi) - thickness / 2, length, thickness);
  }
  if (followsScore) {
    context.setLineDash(note.sung_midi === null ? [3, 2] : []);
    context.strokeStyle = note.sung_midi === null ? colours.bad : colours.muted;
    context.strokeRect(left, y(note.target + 0.5), length, semitone);
    context.setLineDash([]);
  }
}

function drawRoll() {
  const [lowMidi, highMidi] = rollRange();
  const sheet = sheetOf("roll", [lowMidi, highMidi]);
  const { context, width, y } = sheet;
  const names = ["good", "flat", "sharp", "bad", "muted", "ink", "card"];
  const colours = Object.fromEntries(names.map((name) => [name, themed(name)]));
  const semitone = y(0) - y(1);
  const whiteKeys = [];
  for (let midi = Math.floor(lowMidi); midi <= Math.ceil(highMidi); midi++) {
    if (NOTE_NAMES[midi % 12]?.length === 1) whiteKeys.push(midi);
  }
  Object.assign(context, { fillStyle: colours.card, globalAlpha: 0.6 });
  for (const midi of whiteKeys) context.fillRect(0, y(midi + 0.5) + 0.5, width, semitone - 1);
  context.globalAlpha = 1;
  for (const note of notes) drawNote(sheet, note, colours);
  traceMelody(sheet);
  context.globalAlpha = 0.45;
  stroke(context, colours.ink, 1);
  Object.assign(context, { fillStyle: colours.muted, globalAlpha: 1 });
  for (const midi of whiteKeys) {
    const hasRoom = semitone > 13 || "CG".includes(NOTE_NAMES[midi % 12]);
    if (hasRoom && midi > lowMidi + 0.5 && midi < highMidi - 0.5) {
      context.fillText(noteName(midi), 4, y(midi));
    }
  }
}

const percentOf = (timeS) => `${(100 * timeS) / facts.duration_s}%`;

function draw() {
  if (!scroller.clientWidth) return;
  byId("view").style.width = `${scroller.clientWidth}px`;
  byId("reel").style.width = `${(100 * facts.duration_s) / state.viewS}%`;
  drawSpectrogram();
  drawAxis();
  drawRoll();
  const left = percentOf((scroller.scrollLeft / scroller.clientWidth) * state.viewS);
  Object.assign(byId("window").style, { left, width: percentOf(state.viewS) });
  byId("window").hidden = byId("zoom-out").disabled = state.viewS >= facts.duration_s;
}
