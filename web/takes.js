// A graded take as elements, beside the take before it if there is one.
import { answer, bar, count, make, minutes, number, remark, table, withSign } from "./views.js";

const isSung = (note) => note.sung_midi !== null;
const cents = (value) => `${Math.round(value)} cents`;

// Grows from the middle: left for flat, right for sharp, and to the edge at a semitone.
function miss(error) {
  if (error === null) return null;
  const background = `var(--${pianoRoll.errorColour(error)})`;
  const style = { background, [error < 0 ? "right" : "left"]: "50%" };
  return bar(Math.min(Math.abs(error), 100) / 200, style, "bar miss");
}

// Whether two takes have a row for each of the same written notes.
export const areOfOneLine = (take, earlier) =>
  take.track_number &&
  take.track_number === earlier?.track_number &&
  take.line === earlier.line &&
  take.notes.length === earlier.notes.length;

// The first and the last index of the notes that were sung.
export const passageOf = ({ notes }) => [notes.findIndex(isSung), notes.findLastIndex(isSung)];

const FINDINGS = {
  "Mean error": (take) => cents(take.mean_error_cents),
  Part: (take) => take.in_words.part,
  Key: (take) => take.in_words.key,
  Tuning: (take) => take.in_words.tuning,
  Drift: (take) => `${withSign(take.drift_cents)} cents`,
  Missed: (take) => take.track_number && count(take.missed_count, "note"),
  Range: (take) => take.in_words.range,
  Vibrato: (take) => take.in_words.vibrato,
  "Work on": ({ in_words: { worst_bars } }) =>
    worst_bars.length && make("div", "", ...worst_bars.map((text) => make("p", "", text))),
};

function findings(take, earlier) {
  const column = (one) => (name) => FINDINGS[name](one) || "";
  const names = Object.keys(FINDINGS).filter((name) => FINDINGS[name](take));
  const shown = table(names, {
    "": (name) => make("span", "muted number", name),
    "This take": column(take),
    ...(earlier && { "The take before": column(earlier) }),
  });
  shown.className = "wide findings";
  return shown;
}

function progress(take, earlier) {
  const gain = Math.round(earlier.mean_error_cents) - Math.round(take.mean_error_cents);
  if (!gain) return "As close as the take before.";
  const way = gain > 0 ? "closer" : "further off";
  return `${count(Math.abs(gain), "cent")} ${way} than the take before.`;
}

function noteTable(take, earlier) {
  const [first, last] = passageOf(take);
  const rows = take.notes.map((note, i) => ({ ...note, before: earlier?.notes[i] }));
  const hasBars = rows[first].beat !== null;
  const place = ({ bar, beat, onset_s }) =>
    hasBars ? `${bar}, ${+beat.toFixed(2)}` : onset_s === null ? "" : minutes(onset_s);
  return table(rows.slice(first, last + 1), {
    [hasBars ? "Bar, beat" : "Time"]: (note) => number(place(note)),
    Note: (note) => number(note.note),
    ...(rows.some((note) => note.lyric) && { Word: (note) => note.lyric && number(note.lyric) }),
    "Flat or sharp": (note) => miss(note.error_cents),
    Cents: (note) => number(withSign(note.error_cents) ?? "missed"),
    ...(earlier && { Before: (note) => number(withSign(note.before.error_cents) ?? "") }),
  });
}

// `earlier` is a graded take, or null.
export function takeView(take, earlier) {
  if (take.status === "no_voice") return [answer("Nobody sings")];
  if (take.status === "score_mismatch") return [answer("This does not follow the score")];
  return [
    answer(`${cents(take.mean_error_cents)} off, on average`),
    remark(`${earlier ? progress(take, earlier) : ""} A semitone is 100 cents.`),
    findings(take, earlier),
    noteTable(take, areOfOneLine(take, earlier) ? earlier : null),
  ];
}
