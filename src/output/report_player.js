// Playing, seeking, zooming and switching between the stems and the written notes.

function scrollToTime(leftS) {
  scroller.scrollLeft = (leftS / state.viewS) * scroller.clientWidth;
}

function zoom(viewS) {
  state.viewS = Math.min(Math.max(viewS, NARROWEST_VIEW_S), facts.duration_s);
  draw();
  scrollToTime(player.currentTime - state.viewS / 2);
}

function showTime() {
  const timeS = Math.min(player.currentTime, facts.duration_s);
  const endS = facts.start_s + facts.duration_s;
  byId("playhead").style.left = `min(${percentOf(timeS)}, 100% - 1px)`;
  byId("clock").textContent = `${clock(facts.start_s + timeS)} / ${clock(endS)}`;
  byId("play").textContent = player.paused ? "Play" : "Pause";
}

const isInView = (timeS) => {
  const intoS = timeS - (scroller.scrollLeft / scroller.clientWidth) * state.viewS;
  return intoS >= 0 && intoS <= state.viewS;
};

// Turns the page as the playhead leaves it, and leaves alone a reader who has scrolled away.
function followPlayer(beforeS) {
  const timeS = player.currentTime;
  if (isInView(beforeS) && !isInView(timeS)) scrollToTime(timeS - state.viewS / 20);
  showTime();
  if (!player.paused) requestAnimationFrame(() => followPlayer(timeS));
}

// A play that a pause or another stem cuts short is no failure.
const play = () => player.play().catch(showTime);
const togglePlay = () => (player.paused ? play() : player.pause());

function playFrom(timeS) {
  player.currentTime = clamp(timeS, 0, facts.duration_s);
  if (!isInView(timeS)) scrollToTime(timeS - state.viewS / 4);
  showTime();
  play();
}

function press(groupId, value) {
  for (const button of byId(groupId).children) {
    button.setAttribute("aria-pressed", button.value === value);
  }
}

// The written notes sound at the take's times, and in the key and tuning of its marks.
function syncNotes() {
  state.stopNotes?.();
  const isDue = state.heard !== "take" && !player.paused && !player.seeking;
  state.stopNotes = isDue ? pianoRoll.play(notes, facts.start_s + player.currentTime) : null;
}

function chooseHeard(heard) {
  state.heard = heard;
  player.muted = heard === "written";
  press("heard", heard);
  syncNotes();
}

function chooseStem(stem) {
  const { currentTime, paused } = player;
  state.stem = stem;
  state.sounds[stem] ??= URL.createObjectURL(new Blob([bytesOf(stem)], { type: "audio/mpeg" }));
  player.src = state.sounds[stem];
  player.currentTime = currentTime;
  if (!paused) play();
  press("stems", stem);
  draw();
}

function timeAt(event, id) {
  const box = byId(id).getBoundingClientRect();
  return ((event.clientX - box.left) / box.width) * facts.duration_s;
}

function listen() {
  byId("play").onclick = togglePlay;
  byId("view").onclick = (event) => playFrom(timeAt(event, "reel"));
  byId("overview").onclick = (event) => playFrom(timeAt(event, "overview"));
  byId("zoom-in").onclick = () => zoom(state.viewS / 2);
  byId("zoom-out").onclick = () => zoom(state.viewS * 2);
  for (const button of byId("stems").children) button.onclick = () => chooseStem(button.value);
  for (const button of byId("heard").children) button.onclick = () => chooseHeard(button.value);
  for (const type of ["playing", "pause", "seeking", "seeked"]) {
    player.addEventListener(type, syncNotes);
  }
  player.onplay = () => followPlayer(player.currentTime);
  player.onpause = player.onseeked = showTime;
  scroller.onscroll = draw;
  new ResizeObserver(draw).observe(scroller);
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
  document.onkeydown = (event) => {
    if (event.key === " " && !event.target.closest("button, summary")) {
      event.preventDefault();
      togglePlay();
    }
  };
}
