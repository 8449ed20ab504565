// The pitch of the microphone's latest samples, by the normalised square difference function
// (McLeod and Wyvill, 2005). It only guides the eye: the server grades the recording.

const RATE = 16000;
const LOWEST_HZ = 65;
const HIGHEST_HZ = 1400;
const LEAST_POWER = 1e-5;
const LEAST_CLARITY = 0.75;
const PEAK_SHARE = 0.9; // of the highest peak, which the first must reach to be the period

function thinned(samples, step) {
  return Float32Array.from({ length: Math.floor(samples.length / step) }, (_, i) => {
    let sum = 0;
    for (let k = 0; k < step; k++) sum += samples[i * step + k];
    return sum / step;
  });
}

function clarities(samples, count) {
  return Float32Array.from({ length: count }, (_, lag) => {
    let product = 0;
    let power = LEAST_POWER * samples.length;
    for (let i = lag; i < samples.length; i++) {
      product += samples[i] * samples[i - lag];
      power += samples[i] ** 2 + samples[i - lag] ** 2;
    }
    return (2 * product) / power;
  });
}

// A MIDI number, or 0 if there is no clear pitch.
export function pitchOf(samples, sampleRate) {
  const step = Math.max(Math.round(sampleRate / RATE), 1);
  const rate = sampleRate / step;
  const clarity = clarities(thinned(samples, step), Math.ceil(rate / LOWEST_HZ) + 2);
  const firstLag = Math.max(
    clarity.findIndex((value) => value < 0),
    Math.floor(rate / HIGHEST_HZ),
  );
  const least = Math.max(PEAK_SHARE * Math.max(...clarity.subarray(firstLag)), LEAST_CLARITY);
  for (let lag = firstLag; lag + 1 < clarity.length; lag++) {
    const [before, at, after] = clarity.subarray(lag - 1, lag + 2);
    if (at >= least && at > before && at >= after) {
      const period = lag + (after - before) / (2 * (2 * at - before - after));
      return 69 + 12 * Math.log2(rate / period / 440);
    }
  }
  return 0;
}
