// Results as elements. Users' text goes into text nodes, and never into markup.

const MAX_ROWS = 500;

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

export const number = (text) => make("span", "number", text);
export const answer = (text) => make("h2", "answer", text);
export const percent = (share) => number(`${Math.round(100 * share)}%`);
export const withSign = (value) =>
  value?.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });

export function bar(share, style = {}, className = "bar") {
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

export function identity({ status, singers, probably, candidates, voice_s }) {
  if (status === "no_voice") return [answer("Nobody sings")];
  const doubt = probably ? `Probably ${probably}` : "Not an enrolled singer";
  return [
    answer(status === "identified" ? singers.join(" and ") : doubt),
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

export function tunes({ tune, candidates }) {
  if (!candidates.length) return [answer("No tune was heard")];
  return [
    answer(tune ?? "Not sure"),
    !tune && remark("It may be none of these."),
    table(candidates, {
      Tune: (match) => match.tune,
      Probability: (match) => percent(match.probability),
      From: (match) => number(minutes(match.start_s)),
      Semitones: (match) => number(withSign(match.transposition)),
    }),
  ];
}

// `actions` gives the buttons for one of them.
export function recordings(singer, actions) {
  return [
    table(singer.recordings, {
      Recording: ({ song, source }) =>
        Object.assign(make("span", "", song ?? source.split("/").pop()), { title: source }),
      Length: (recording) => number(minutes(recording.duration_s)),
      Voice: (recording) => number(minutes(recording.voice_s)),
      "": (recording) => make("div", "row", ...actions(recording)),
    }),
    singer.nearest && remark(`Sounds nearest to ${singer.nearest.singer}.`),
  ];
}
