// The Intonation page: the score on a piano roll, the live pitch over it, and the last two takes.
import * as api from "./api.js";
import { Follower, FRAME_S } from "./follower.js";
import { pitchOf } from "./live_pitch.js";
import { onChosen } from "./sound.js";
import { areOfOneLine, passageOf, takeView } from "./takes.js";
import { count, failure } from "./views.js";

const FIRST_NOTE_S = 1.2;
const PIXELS_PER_S = 100;
const LEAD_SHARE = 0.35; // of the roll lies behind the singer

const byId = (id) => document.getElementById(id);
const state = {
  score: null, // the file
  written: [], // the notes of the line that is shown
  shown: [], // as the roll draws them
  points: [], // the live pitch
  take: null, // the last that was graded
  stopSound: null,
};

// ---- The roll

const viewS = () => byId("practice-roll").clientWidth / PIXELS_PER_S;

function draw() {
  const canvas = byId("practice-roll");
  if (!canvas.clientWidth) return;
  const leftS = byId("place").valueAsNumber - LEAD_SHARE * viewS();
  const points = state.points.filter(([timeS]) => timeS > leftS - 1);
  const sung = points.map(([, sung_midi]) => ({ sung_midi }));
  const range = pianoRoll.rangeOf(state.shown.length ? state.shown : sung);
  const line = { points, colour: "accent", width: 2.5 };
  pianoRoll.draw(canvas, { leftS, viewS: viewS(), range, notes: state.shown, line });
}

function show(notes, fromS = notes[0]?.onset_s ?? 0) {
  Object.assign(state, { shown: notes, points: [] });
  Object.assign(byId("place"), { min: notes[0]?.onset_s ?? 0, max: notes.at(-1)?.offset_s ?? 0 });
  byId("place").value = fromS + LEAD_SHARE * viewS() - 0.6;
  draw();
}

function showScore() {
  const key = Number(byId("key").value);
  show(state.written.map((note) => ({ ...note, target: note.midi + key })));
  byId("takes-legend").hidden = true;
}

// Both takes at the written times and in one key, so that only their errors differ.
function showTakes(take, earlier) {
  const [first, last] = passageOf(take);
  const notes = take.notes.map((note, i) => {
    const target = note.written_midi + take.key_shift_semitones;
    const pitch = ({ error_cents }) => (error_cents === null ? null : target + error_cents / 100);
    return {
      ...note,
      onset_s: note.written_onset_s,
      offset_s: note.written_offset_s,
      target,
      sung_midi: i >= first && i <= last ? pitch(note) : undefined,
      earlier_midi: areOfOneLine(take, earlier) && pitch(earlier.notes[i]),
    };
  });
  show(notes, notes[first].onset_s);
  byId("takes-legend").hidden = false;
  byId("earlier-key").hidden = !areOfOneLine(take, earlier);
}

// ---- The score

function lineOption({ choice, track, track_number, line, lowest, highest }) {
  const name = `${track ?? `Track ${track_number}`}${line ? `, ${line}` : ""}`;
  return new Option(`${name} (${lowest} to ${highest})`, choice);
}

function keyOption(semitones) {
  const size = Math.abs(semitones) === 12 ? "An octave" : count(Math.abs(semitones), "semitone");
  const text = semitones ? `${size} ${semitones > 0 ? "higher" : "lower"}` : "As written";
  return new Option(text, semitones, !semitones, !semitones);
}

export const fields = () => ({ score: state.score, track: byId("line").value || null });

// Gives the score's lines, or null if it failed or another has been chosen since.
async function loadLine() {
  const { score, track } = fields();
  const [found] = await api
    .run("score", { audio: score, track })
    .catch((error) => [{ error: error.message }]);
  if (score !== state.score || track !== fields().track) return null;
  if (found.error) {
    setScore(null);
    byId("score-name").replaceChildren(failure(found.error));
    return null;
  }
  state.written = found.notes;
  byId("score-name").textContent = [score.name, ...(found.warnings ?? [])].join(". ");
  byId("score-tools").hidden = byId("practice").hidden = byId("place").hidden = false;
  showScore();
  return found.lines;
}

async function setScore(file) {
  silence();
  Object.assign(state, { score: file, written: [], take: null });
  byId("line").replaceChildren(new Option("The one that I sing", ""));
  byId("key").value = 0;
  byId("clear-score").hidden = !file;
  byId("score-tools").hidden = byId("practice").hidden = byId("place").hidden = true;
  byId("score-name").textContent = file
    ? "Reading…"
    : "MusicXML, MIDI, UltraStar or a recording. With none, the nearest semitone counts.";
  const lines = (file && (await loadLine())) || [];
  byId("line").append(...lines.map(lineOption));
  byId("line").parentNode.hidden = byId("line").length < 3;
}

// ---- Sound

function silence() {
  state.stopSound?.();
  state.stopSound = null;
  byId("play-notes").textContent = "Play the notes";
}

// Resolves when they have ended, or were stopped.
function sound(notes, showTime = () => {}) {
  silence();
  const stopTone = pianoRoll.play(notes, notes[0].onset_s);
  const zeroMs = performance.now() - 1000 * notes[0].onset_s;
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      const timeS = (performance.now() - zeroMs) / 1000;
      if (timeS > notes.at(-1).offset_s + 0.1) silence();
      else showTime(timeS);
    }, 1000 * FRAME_S);
    state.stopSound = () => resolve(clearInterval(timer), stopTone());
  });
}

function moveTo(timeS) {
  byId("place").max = Math.max(byId("place").max, timeS);
  byId("place").value = timeS;
  draw();
}

function playFirstNote() {
  showScore();
  return sound([{ onset_s: 0, offset_s: FIRST_NOTE_S, target: state.shown[0].target }]);
}

function toggleNotes() {
  if (state.stopSound) return silence();
  sound(state.shown, moveTo);
  byId("play-notes").textContent = "Stop the notes";
}

// What sound.js calls around a recording.
export const recording = {
  // The first note ends before the recording starts, so that it is not taken for singing.
  async prepare() {
    byId("practice").hidden = false;
    byId("score-tools").disabled = true;
    if (state.written.length) await playFirstNote();
    else show([]);
    const follower = state.written.length ? new Follower(state.shown) : null;
    const points = (state.points = follower?.points ?? []);
    // A timer that comes late owes frames.
    return (samples, sampleRate, seconds) => {
      const midi = pitchOf(samples, sampleRate);
      while (points.length * FRAME_S <= seconds) {
        if (follower) follower.take(midi);
        else points.push([points.length * FRAME_S, midi]);
      }
      byId("practice-roll").ariaLabel = midi ? pianoRoll.noteName(Math.round(midi)) : "No note";
      moveTo(points.at(-1)[0]);
    };
  },
  finish() {
    byId("score-tools").disabled = false;
    byId("practice-roll").ariaLabel = "The notes as a piano roll";
  },
};

// ---- Takes

export function view(take) {
  const earlier = state.take;
  if (take.status === "ok") {
    state.take = take;
    if (take.track_number && state.score) showTakes(take, earlier);
  }
  return takeView(take, earlier);
}

byId("key").append(...Array.from({ length: 25 }, (_, i) => keyOption(12 - i)));
onChosen(byId("score"), ([file]) => setScore(file));
byId("clear-score").onclick = () => setScore(null);
byId("line").onchange = loadLine;
byId("key").onchange = playFirstNote;
byId("first-note").onclick = playFirstNote;
byId("play-notes").onclick = toggleNotes;
byId("place").oninput = draw;
new ResizeObserver(draw).observe(byId("practice-roll"));
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
addEventListener("hashchange", silence);
setScore(null);
