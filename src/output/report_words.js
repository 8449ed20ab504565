// The headline and the cards, and the start of the page.

const remark = (text) => element("p", { className: "muted" }, text);
const figure = (text) => element("span", { className: "number" }, text);

function table(headings, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = [line("th", headings), ...rows.map((cells) => line("td", cells))];
  return element("div", { className: "wide" }, element("table", {}, ...lines));
}

function seekButton(timeS, text) {
  const onclick = () => playFrom(timeS - facts.start_s);
  return element("button", { className: "seek", onclick }, text);
}

function singerName() {
  if (facts.status === "no_voice" && !notes.length) return "Nobody sings";
  if (identify?.status === "identified") return identify.singers.join(" and ");
  if (identify?.probably) return `Probably ${identify.probably}`;
  return identify?.status === "unknown" ? "An unknown singer" : null;
}

function headline() {
  if (followsScore) return `${Math.round(intonation.mean_error_cents)} cents off, on average`;
  return facts.notes ? "This does not follow the score" : (singerName() ?? facts.file);
}

function showCandidates() {
  const rows = (identify?.candidates ?? []).map(({ singer, probability }) => [
    singer,
    element(
      "span",
      { className: "bar" },
      element("span", { style: `width:${100 * probability}%` }),
    ),
    figure(`${Math.round(100 * probability)}%`),
  ]);
  const absence = identify ? "There is no voice to name." : "Nobody was enrolled.";
  byId("candidates").append(
    rows.length ? table(["Singer", "Probability", ""], rows) : remark(absence),
  );
}

function showSegments() {
  const rows = segments.map(({ start_s, end_s, singer, voice }) => {
    const background = SINGER_COLOURS[(voice - 1) % SINGER_COLOURS.length];
    const name = singer ?? `Voice ${voice}`;
    const block = element("div", { className: "segment", title: name }, name);
    const place = { left: percentOf(start_s - facts.start_s), width: percentOf(end_s - start_s) };
    Object.assign(block.style, place, { background });
    byId("overview").append(block);
    return [
      seekButton(start_s, `${clock(start_s)} – ${clock(end_s)}`),
      element("span", { className: "key", style: `--key:${background}` }, name),
    ];
  });
  byId("segments").append(table(["Time", "Singer"], rows));
  byId("segments").hidden = !rows.length;
}

function intonationFigures() {
  const words = intonation.in_words;
  const shown = [
    ["Mean error", !followsScore && `${Math.round(intonation.mean_error_cents)} cents`],
    ["Part", words.part],
    ["Key", words.key],
    ["Tuning", words.tuning],
    ["Drift", `${signed(intonation.drift_cents)} cents`],
    ["Missed notes", followsScore && String(intonation.missed_count)],
    ["Range", words.range],
    ["Vibrato", words.vibrato],
  ].filter(([, value]) => value);
  const pair = ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl", { className: "figures" }, ...shown.map(pair));
}

function worstBars() {
  const buttons = intonation.in_words.worst_bars.map((text, i) =>
    element("li", {}, seekButton(intonation.worst_bars[i].start_s, text)),
  );
  if (!buttons.length) return [];
  return [element("div", { id: "worst" }, remark("Work on"), element("ol", {}, ...buttons))];
}

function showIntonation() {
  for (const key of document.querySelectorAll(".scored")) key.hidden = !followsScore;
  if (intonation.status !== "ok") {
    const mismatch = `This does not follow ${facts.score}, so the notes are drawn as sung.`;
    byId("intonation").append(remark(facts.notes ? mismatch : "No notes were sung."));
    return;
  }
  const rows = notes.map((note) => [
    seekButton(
      note.onset_s,
      note.beat ? `bar ${note.bar}, beat ${+note.beat.toFixed(2)}` : clock(note.onset_s),
    ),
    figure(note.note),
    note.lyric ?? "",
    figure(note.sung_midi === null ? "missed" : signed(note.error_cents)),
  ]);
  byId("intonation").append(
    intonationFigures(),
    ...worstBars(),
    remark(`Against ${followsScore ? facts.score : "the nearest semitones"}.`),
    element(
      "details",
      {},
      element("summary", {}, "Every note"),
      table(["Place", "Note", "", "Cents"], rows),
    ),
  );
}

function start() {
  document.title = `${facts.file} – whosings`;
  byId("headline").textContent = headline();
  const sung = identify ? `, ${clock(identify.voice_s)} of it sung` : "";
  const length = `${clock(facts.duration_s)} long${sung}`;
  const singer = (followsScore || facts.notes) && singerName();
  byId("source").textContent = [facts.file, length, singer].filter(Boolean).join(" · ");
  if (facts.score !== null) byId("listening").before(byId("intonation"));
  document.body.classList.toggle("graded", followsScore);
  byId("warnings").textContent = (facts.warnings ?? []).join(" ");
  showCandidates();
  showSegments();
  showIntonation();
  listen();
  const pixelsPerS = notes.some((note) => note.lyric) ? 110 : 35;
  const fittingS = scroller.clientWidth / pixelsPerS || Infinity;
  state.viewS = Math.min(OPENING_VIEW_S, fittingS, facts.duration_s);
  chooseHeard("take");
  chooseStem("mix");
  const firstS = (segments[0]?.start_s ?? notes[0]?.onset_s ?? 0) - facts.start_s;
  if (firstS > state.viewS / 2) scrollToTime(firstS - 1);
  showTime();
}

start();
