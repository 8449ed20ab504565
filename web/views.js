// Results as elements. Users' text goes into text nodes, and never into markup.

const MAX_ROWS = 500;
const IN_TUNE_CENTS = 25;

export function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null && child !== undefined));
  return node;
}

export const button = (text, onclick) => Object.assign(make("button", "", text), { onclick });
export const remark = (text) => make("p", "muted", text);
export const failure = (text) => make("p", "warning", text);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const minutes = (seconds) =>
  new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?/, "");

const number = (text) => make("span", "number", text);
const answer = (text) => make("h2", "answer", text);
const percent = (share) => number(`${Math.round(100 * share)}%`);
const withSign = (value) =>
  value?.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });

function bar(share, style = {}, className = "bar") {
  const fill = make("span");
  Object.assign(fill.style, { width: `${100 * share}%` }, style);
  return make("span", className, fill);
}

// `columns` maps each heading to what it shows of an item.
export function table(items, columns) {
  const head = make("tr", "", ...Object.keys(columns).map((name) => make("th", "", name)));
  const row = (item) =>
    make("tr", "", ...Object.values(columns).map((show) => make("td", "", show(item))));
  const rest = items.length > MAX_ROWS ? remark(`And ${items.length - MAX_ROWS} more.`) : null;
  return make(
    "div",
    "wide long",
    make("table", "", head, ...items.slice(0, MAX_ROWS).map(row)),
    rest,
  );
}

export function identity({ status, singers, candidates, voice_s }) {
  if (status === "no_voice") return [answer("Nobody sings")];
  return [
    answer(status === "identified" ? singers.join(" and ") : "Not an enrolled singer"),
    remark(`From ${Math.round(voice_s)} seconds of voice.`),
    table(candidates, {
      Candidate: (candidate) => candidate.singer,
      Probability: (candidate) => bar(candidate.probability),
      "": (candidate) => percent(candidate.probability),
    }),
  ];
}

export function enrolment({ status, singer, voice_s }) {
  const sentences = {
    enrolled: `Added ${Math.round(voice_s)} seconds of voice to ${singer}`,
    unchanged: `${singer} already has this recording`,
    no_voice: "Nobody sings, so nothing was enrolled",
  };
  return [make("h2", "", sentences[status])];
}

export function tunes({ candidates }) {
  if (!candidates.length) return [answer("No tune was heard")];
  return [
    answer(candidates[0].tune),
    table(candidates, {
      Tune: (match) => match.tune,
      Score: (match) => number(match.score.toFixed(2)),
      From: (match) => number(minutes(match.start_s)),
      Semitones: (match) => number(withSign(match.transposition)),
    }),
  ];
}

// Grows from the middle: left for flat, right for sharp, and to the edge at a semitone.
function miss(cents) {
  if (cents === null) return null;
  const side = cents < 0 ? "flat" : "sharp";
  const background = `var(--${Math.abs(cents) <= IN_TUNE_CENTS ? "good" : side})`;
  const style = { background, [cents < 0 ? "right" : "left"]: "50%" };
  return bar(Math.min(Math.abs(cents), 100) / 200, style, "bar miss");
}

export function intonation(result) {
  if (result.status === "no_voice") return [answer("Nobody sings")];
  if (result.status === "score_mismatch") return [answer("This does not follow the score")];
  const isSung = (note) => note.sung_midi !== null;
  const passage = result.notes.slice(
    result.notes.findIndex(isSung),
    result.notes.findLastIndex(isSung) + 1,
  );
  const findings = [
    result.key_shift_semitones &&
      `Sung ${withSign(result.key_shift_semitones)} semitones from the written key.`,
    result.drift_cents !== null && `Drift: ${withSign(result.drift_cents)} cents.`,
    result.missed_count && `Missed ${count(result.missed_count, "note")}.`,
  ];
  return [
    answer(`${Math.round(result.mean_error_cents)} cents off, on average`),
    remark([...findings.filter(Boolean), "A semitone is 100 cents."].join(" ")),
    table(passage, {
      [passage[0].bar ? "Bar, beat" : "Time"]: (note) =>
        number(note.bar ? `${note.bar}, ${+note.beat.toFixed(2)}` : minutes(note.onset_s)),
      Note: (note) => number(note.note),
      "Flat or sharp": (note) => miss(note.error_cents),
      Cents: (note) => number(withSign(note.error_cents) ?? "missed"),
    }),
  ];
}

export function recordings(singer) {
  return [
    table(singer.recordings, {
      Recording: (recording) => recording.song ?? recording.source,
      Length: (recording) => number(minutes(recording.duration_s)),
      Voice: (recording) => number(minutes(recording.voice_s)),
    }),
    singer.nearest && remark(`Sounds nearest to ${singer.nearest.singer}.`),
  ];
}

export function tracks(found) {
  if (!found.length) return make("p", "card", "No track matches.");
  const describe = (track) => [
    make("strong", "", track.title ?? track.file.split("/").pop()),
    track.artist && ` · ${track.artist}`,
    track.singer && ` · sounds like ${track.singer}`,
    make("br"),
    make("small", "muted", track.file),
  ];
  return make(
    "div",
    "card stack",
    make("h2", "", count(found.length, "track")),
    table(found, {
      Track: (track) => make("div", "", ...describe(track)),
      From: (track) => number(track.segments.length ? minutes(track.segments[0].start_s) : ""),
      Probability: (track) => percent(track.probability),
    }),
  );
}
