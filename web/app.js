// Joins each page's controls to a command, and its answer to a view.
import * as api from "./api.js";
import * as collection from "./collection.js";
import * as practice from "./practice.js";
import { connectSource, onChosen } from "./sound.js";
import { separate } from "./stems.js";
import * as views from "./views.js";

const { button, count, failure, make, remark } = views;
const MAX_SINGERS_SHOWN = 200;

const select = (selector) => document.querySelector(selector);
const resultsOf = (page) => select(`[data-page="${page}"] .results`);
const state = { singers: [] };

// Shows in `place` that `work` is running, and then the elements that it gives, or its failure.
async function fill(place, waiting, work) {
  const busy = make("p", "muted busy", waiting);
  place.replaceChildren(busy);
  const content = await work().catch((error) => [failure(error.message)]);
  busy.replaceWith(...content.filter(Boolean));
}

// ---- Answers about recordings

async function reportView(fields) {
  const url = URL.createObjectURL(await api.file("report", fields));
  const frame = Object.assign(make("iframe"), { src: url, title: "Report" });
  frame.onload = () => {
    const { body } = frame.contentDocument;
    const fit = () => (frame.style.height = `${body.offsetHeight + 2}px`);
    new frame.contentWindow.ResizeObserver(fit).observe(body);
  };
  const link = make("a", "button", "Save this report");
  Object.assign(link, { href: url, download: `${fields.audio.name}.html` });
  return [frame, make("div", "row", link)];
}

function reportButton(fields) {
  const place = make("div", "stack");
  const open = () => fill(place, "Making the report…", () => reportView(fields));
  place.append(make("div", "row", button("Look and listen", open)));
  return place;
}

// One card for each file, and one at a time. `work` gives the elements for a file and its number.
async function fillCards(page, files, work) {
  const bodies = files.map(() => make("div", "stack", remark("Waiting…")));
  const cards = files.map((file, i) => make("article", "card stack", remark(file.name), bodies[i]));
  for (const saved of resultsOf(page).querySelectorAll("a[download]")) {
    URL.revokeObjectURL(saved.href);
  }
  resultsOf(page).replaceChildren(...cards);
  for (const [i, audio] of files.entries()) {
    await fill(bodies[i], "Listening…", () => work(audio, i));
  }
}

function answerEach(page, command, files, view, fields = {}) {
  return fillCards(page, files, async (audio, i) => {
    const results = await api.run(command, { ...fields, audio });
    if (results[0].error) throw new Error(results[0].error);
    // Advice on a singer is out of date once their next file is in.
    const isSettled = command !== "enroll" || i === files.length - 1;
    const messages = isSettled ? results.messages : (results[0].warnings ?? []);
    const hasReport = command === "identify" || command === "intonation";
    return [
      ...view(results[0]),
      ...messages.map(remark),
      hasReport && reportButton({ ...fields, audio }),
    ];
  });
}

function connect(page, take, isReady, watcher) {
  const fail = (error) => resultsOf(page).replaceChildren(failure(error.message));
  connectSource(select(`[data-page="${page}"] .source`), { take, fail, isReady, watcher });
}

// ---- Singers

function singerDetails(shown) {
  const { singer } = shown;
  const place = make("div", "stack");
  const change = (command, argument, recording) =>
    api
      .run(command, { argument, recording })
      .then(loadSingers, (error) => place.append(failure(error.message)));
  const rename = () => {
    const name = prompt("The new name", singer);
    if (name !== null && name !== singer) change("singers/rename", [singer, name]);
  };
  const remove = () => {
    if (confirm(`Erase ${singer}, and the sound that was kept?`)) change("singers/remove", singer);
  };
  const search = () => {
    location.hash = "collection";
    select("#find input").value = singer;
    find({ argument: singer });
  };
  const buttons = [
    button("Find tracks", search),
    button("Rename", rename),
    button("Remove", remove),
  ];
  place.append(make("div", "row", ...buttons));
  const mend = ({ id, source }) => [
    button("Move", () => {
      const name = prompt(`Who sings ${source}?`, singer);
      if (name !== null && name !== singer) change("singers/move", [singer, name], id);
    }),
    button("Remove", () => {
      if (confirm(`Erase ${source} from ${singer}?`)) change("singers/remove", singer, id);
    }),
  ];
  return [place, ...views.recordings(shown, mend)];
}

function singerCard({ singer, recording_count, voice_s }) {
  const facts = ` · ${count(recording_count, "recording")}, ${views.minutes(voice_s)} of voice`;
  const summary = make("summary", "", make("strong", "", singer), make("span", "muted", facts));
  const body = make("div", "stack");
  const card = make("details", "card", summary, body);
  const load = async () => {
    const [shown] = await api.run("singers/show", { argument: singer });
    return singerDetails(shown);
  };
  card.ontoggle = () => card.open && fill(body, "Loading…", load);
  return card;
}

function showSingers() {
  const wanted = select("#singer-filter").value.toLowerCase();
  const matching = state.singers.filter(({ singer }) => singer.toLowerCase().includes(wanted));
  const shown = matching.slice(0, MAX_SINGERS_SHOWN);
  resultsOf("singers").replaceChildren(
    ...shown.map(singerCard),
    remark(`Showing ${shown.length} of ${count(state.singers.length, "singer")}.`),
  );
}

async function loadSingers() {
  try {
    state.singers = await api.run("singers/list");
  } catch (error) {
    resultsOf("singers").replaceChildren(failure(error.message));
    return;
  }
  select("#names").replaceChildren(...state.singers.map(({ singer }) => new Option("", singer)));
  select("#nobody").hidden = state.singers.length > 0;
  showSingers();
}

async function enroll(files) {
  const singer = select("#enroll-name").value;
  await answerEach("enroll", "enroll", files, views.enrolment, { singer });
  await loadSingers();
}

// ---- Tunes and the collection

async function tunesView(files = []) {
  const added = files.length ? await api.run("tunes/add", { audio: files }) : [];
  const tunes = await api.run("tunes/list");
  const columns = { Tune: (row) => row.tune, Length: (row) => views.minutes(row.duration_s) };
  const problem = ({ file, status, error }) =>
    (error || status === "no_voice") && failure(error ?? `${file} has no notes`);
  return [...added.map(problem), tunes.length ? views.table(tunes, columns) : remark("None yet.")];
}

const showTunes = (files) => fill(select("#tunes"), "Loading…", () => tunesView(files));

const find = (fields) =>
  fill(resultsOf("collection"), "Searching…", () => collection.search(fields));

// ---- The frame

function showPage() {
  const sections = [...document.querySelectorAll("[data-page]")];
  const open = sections.find(({ dataset }) => `#${dataset.page}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== open;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${open.dataset.page}` ? "page" : "false");
  }
  collection.stopPlaying();
  for (const player of document.querySelectorAll("audio")) player.pause();
  if (open.dataset.page === "hum") showTunes();
  else loadSingers();
}

function onSubmit(form, take) {
  form.onsubmit = (event) => {
    event.preventDefault();
    take(form.querySelector("input").value);
  };
}

connect("identify", (files) => answerEach("identify", "identify", files, views.identity));
connect("enroll", enroll, () => select("#enroll-name").reportValidity());
connect("hum", (files) => answerEach("hum", "hum", files, views.tunes));
connect(
  "intonation",
  (files) => answerEach("intonation", "intonation", files, practice.view, practice.fields()),
  undefined,
  practice.recording,
);
connect("separate", (files) =>
  fillCards("separate", files, (audio) => separate(audio, select("#stem-format").value)),
);
connect("collection", ([like]) => find({ like }));
onChosen(select("#add-tunes"), showTunes);
onSubmit(select("#find"), (argument) => find({ argument }));
onSubmit(select("#unlock"), (token) => {
  api.setToken(token.trim());
  select("#unlock").hidden = true;
  select("#unlock").reset();
  showPage();
});
select("#mistagged").onclick = () => find({ mistagged: "true" });
select("#singer-filter").oninput = showSingers;
addEventListener("locked", () => (select("#unlock").hidden = false));
addEventListener("hashchange", showPage);
showPage();
