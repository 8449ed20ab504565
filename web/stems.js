// A dropped song's voice, band and notes, as files to play and to keep.
import * as api from "./api.js";
import { make, remark } from "./views.js";

function saveLink(blob, name, words) {
  const link = make("a", "button", words);
  return Object.assign(link, { href: URL.createObjectURL(blob), download: name });
}

const stemOf = (file) => file.name.replace(/(.)\.[^.]*$/, "$1");

export async function separate(audio, format) {
  const views = [];
  for (const [stem, heading] of Object.entries({ voice: "Voice", accompaniment: "Band" })) {
    const sound = await api.file("separate", { audio, stem, format });
    const link = saveLink(sound, `${stemOf(audio)}.${stem}.${format}`, "Save");
    const player = Object.assign(make("audio"), { controls: true, src: link.href });
    player.ariaLabel = heading;
    views.push(make("div", "stem", make("strong", "", heading), player, link));
  }
  const notes = await api.file("notes", { audio, output: "-" }).then(
    (midi) => make("div", "row", saveLink(midi, `${stemOf(audio)}.mid`, "Save the notes as MIDI")),
    (error) => remark(error.message),
  );
  return [...views, notes];
}
