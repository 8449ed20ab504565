// Tracks that a search has found, to listen to and to mark.
import * as api from "./api.js";
import { button, count, failure, make, minutes, percent, remark } from "./views.js";

const MAX_TRACKS = 200;
const MAX_TIMES = 6;
const EXCERPT_S = 30;
// A track under the threshold is still worth a listen from this probability.
const POSSIBLE = 0.25;

const player = Object.assign(make("audio"), { controls: true });
let latestPlay = null;

export function stopPlaying() {
  latestPlay = null;
  player.pause();
}

async function play(track, startS, place) {
  const request = (latestPlay = {});
  player.pause();
  place.replaceChildren(make("p", "muted busy", "Loading…"));
  const fields = { argument: track.id, start: startS, end: startS + EXCERPT_S };
  const sound = await api.file("tracks/excerpt", fields).catch((error) => error);
  if (request !== latestPlay) return place.replaceChildren();
  if (sound instanceof Error) return place.replaceChildren(failure(sound.message));
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(sound);
  place.replaceChildren(player);
  player.play().catch(() => {}); // Where a browser refuses, its own button is there.
}

// `mark` is "yes", "no" or "clear". `askName` gives the singer whom it is about, or null.
function markButtons(track, name, askName, place) {
  const choices = { yes: `This is ${name ?? "them"}`, no: "This is not" };
  const buttons = Object.entries(choices).map(([mark, words]) => {
    const choice = button(words, () => send(track.mark === mark ? "clear" : mark));
    return Object.assign(choice, { value: mark, className: "mark" });
  });
  const show = () => buttons.forEach((one) => (one.ariaPressed = one.value === track.mark));
  async function send(mark) {
    const singer = name ?? askName();
    if (!singer) return;
    const fields = { argument: [singer, mark, track.id], start: track.segments[0]?.start_s };
    try {
      [{ mark: track.mark }] = await api.run("tracks/mark", fields);
      show();
    } catch (error) {
      place.replaceChildren(failure(error.message));
    }
  }
  show();
  return buttons;
}

function trackView(track, name, askName) {
  const place = make("div", "player");
  const times = track.segments.slice(0, MAX_TIMES).map(({ start_s }) => {
    const time = minutes(start_s - (track.start_s ?? 0));
    const choice = button(`▶ ${time}`, () => play(track, start_s, place));
    return Object.assign(choice, { className: "play", ariaLabel: `Play from ${time}` });
  });
  const words = make(
    "div",
    "",
    make("strong", "", track.title ?? track.file.split("/").pop()),
    track.artist && ` · ${track.artist}`,
    track.singer && ` · sounds like ${track.singer}`,
    make("br"),
    make("small", "muted", track.file, track.track && `, track ${track.track}`),
  );
  const doubt = track.status === "match" ? null : "possibly, ";
  return make(
    "li",
    "track",
    make("div", "heading", words, make("span", "odds", doubt, percent(track.probability))),
    make(
      "div",
      "row spread",
      make("div", "row", ...times),
      make("div", "row", ...markButtons(track, name, askName, place)),
    ),
    place,
  );
}

// `fields` has the name as `argument`, a recording as `like`, or `mistagged`.
export async function search(fields) {
  stopPlaying();
  const found = await api.run("find", { ...fields, top: MAX_TRACKS });
  const shown = found.filter((track) => track.status === "match" || track.probability >= POSSIBLE);
  let givenName = null;
  const askName = () => (givenName ||= prompt("Whose voice was this search for?"));
  const nameFor = (track) => (fields.mistagged ? track.artist : fields.argument);
  const heading = `${shown.length === MAX_TRACKS ? "The first " : ""}${count(shown.length, "track")}`;
  const list = make("ol", "tracks", ...shown.map((one) => trackView(one, nameFor(one), askName)));
  const none = fields.mistagged ? "No tag is in doubt." : "No track matches.";
  return [
    shown.length ? make("div", "card", make("h2", "", heading), list) : make("p", "card", none),
    ...found.messages.map(remark),
  ];
}
