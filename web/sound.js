// Where sound comes from: dropped files, chosen files, and the microphone.

// Each of these is made for speech, and would change a singing voice.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error("a browser lends its microphone only to localhost, or over HTTPS");
  }
  return navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED }).catch((error) => {
    throw new Error(`the microphone cannot be used: ${error.message}`);
  });
}

// Calls `show` with the seconds so far and a level from 0 to 1, and `hear` with the latest samples,
// their rate and those seconds. Gives a function that stops it.
function meter(stream, show, hear) {
  const context = new AudioContext();
  const analyser = context.createAnalyser();
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const startMs = performance.now();
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const peakDb = 20 * Math.log10(Math.max(...samples.map(Math.abs), 1e-3));
    const seconds = (performance.now() - startMs) / 1000;
    show(seconds, Math.min(1 + peakDb / 60, 1));
    hear?.(samples, context.sampleRate, seconds);
  }, 40);
  return () => {
    clearInterval(timer);
    context.close();
  };
}

// Gives a file once the button is pressed again, or the reader goes to another page.
async function record(box, watcher) {
  const button = box.querySelector(".record");
  const level = box.querySelector(".level");
  button.disabled = true;
  const stream = await openMicrophone().finally(() => (button.disabled = false));
  button.disabled = true;
  const hear = await watcher?.prepare();
  button.disabled = false;
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128000 });
  const showLevel = (seconds, share) => {
    button.textContent = `Stop (${Math.floor(seconds)} s)`;
    level.firstChild.style.width = `${100 * share}%`;
  };
  const stopMeter = meter(stream, showLevel, hear);
  const start = button.onclick;
  const stop = () => recorder.stop();
  button.onclick = stop;
  addEventListener("hashchange", stop);
  box.classList.add("recording");
  level.hidden = false;
  const { data } = await new Promise((resolve) => {
    recorder.ondataavailable = resolve;
    recorder.start();
    if (box.closest("section").hidden) stop();
  });
  stopMeter();
  watcher?.finish();
  for (const track of stream.getTracks()) track.stop();
  removeEventListener("hashchange", stop);
  box.classList.remove("recording");
  level.hidden = true;
  Object.assign(button, { onclick: start, textContent: "Record" });
  return new File([data], "microphone");
}

// Calls `take` with the files, and lets the same ones be chosen again.
export function onChosen(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  };
}

// `isReady` may refuse the sound before it is made. `fail` takes an Error. Before a recording,
// `watcher.prepare` resolves to a function that hears it, and `watcher.finish` comes after.
export function connectSource(box, { take, fail, isReady = () => true, watcher }) {
  box.append(document.getElementById("source").content.cloneNode(true));
  box.querySelector(".prompt").textContent = box.dataset.prompt;
  const offer = (files) => isReady() && take(files);
  onChosen(box.querySelector("input"), offer);
  box.querySelector(".record").onclick = () =>
    isReady() && record(box, watcher).then((file) => offer([file]), fail);
  addEventListener("drop", (event) => {
    const files = [...event.dataTransfer.files];
    if (files.length && !box.closest("section").hidden) offer(files);
  });
}

// A file may be dropped anywhere, so that a near miss does not make the browser open it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
  });
}
