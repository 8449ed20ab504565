"use strict";
// The piano roll and the sound of written notes, for the report and for the server's page.
//
// A note has onset_s and offset_s, and any of: `target`, the written pitch; sung_midi, which is
// null if it was missed; error_cents; earlier_midi, from another take; bar, beat and lyric.

const pianoRoll = (() => {
  const IN_TUNE_CENTS = 25;
  const NAMES = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];
  const LEAST_SEMITONES = 14;
  const MARGIN_PX = 20; // above for bar numbers, and below for words
  const TONE = { level: 0.16, ramp_s: 0.008, gap_s: 0.03, harmonics: [0, 1, 0.5, 0.3, 0.12, 0.06] };

  const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const noteName = (midi) => NAMES[midi % 12] + (Math.floor(midi / 12) - 1);

  // The name of a colour of the theme.
  function errorColour(cents) {
    if (typeof cents !== "number") return "muted";
    if (Math.abs(cents) <= IN_TUNE_CENTS) return "good";
    return cents < 0 ? "flat" : "sharp";
  }

  function rangeOf(notes) {
    const pitches = notes.flatMap((note) => [note.sung_midi, note.target]).filter(Boolean);
    const low = pitches.length ? pitches.reduce((a, b) => Math.min(a, b)) : 60;
    const high = pitches.reduce((a, b) => Math.max(a, b), low);
    const margin = Math.max(1.5, (LEAST_SEMITONES - (high - low)) / 2);
    return [low - margin, high + margin];
  }

  // Clears a canvas, and gives the means to draw times and pitches on it.
  function sheetOf(canvas, leftS, viewS, [lowMidi, highMidi] = [0, 1], margin = 0) {
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    context.textBaseline = "middle";
    const x = (timeS) => ((timeS - leftS) / viewS) * width;
    const y = (midi) => margin + ((highMidi - midi) / (highMidi - lowMidi)) * (height - 2 * margin);
    return { context, width, height, leftS, x, y };
  }

  // `points` are [time, pitch], with a pitch of 0 where nobody sings. Leaves a path to stroke.
  function trace({ context, x, y }, points) {
    context.beginPath();
    context.lineJoin = "round";
    let before = 0;
    for (const [timeS, midi] of points) {
      if (midi) context[Math.abs(midi - before) < 3 ? "lineTo" : "moveTo"](x(timeS), y(midi));
      before = midi;
    }
  }

  function stroke(context, strokeStyle, lineWidth) {
    Object.assign(context, { strokeStyle, lineWidth });
    context.stroke();
  }

  function drawNote({ context, x, y }, note, colours) {
    const left = x(note.onset_s);
    const length = Math.max(x(note.offset_s) - left - 1, 1);
    const semitone = y(0) - y(1);
    const fill = (midi, colour, thickness) => {
      context.fillStyle = colour;
      context.fillRect(left, y(midi) - thickness / 2, length, thickness);
    };
    if (note.sung_midi) {
      fill(note.sung_midi, colours[errorColour(note.error_cents)], Math.max(semitone * 0.6, 4));
    }
    if (note.earlier_midi) fill(note.earlier_midi, colours.ink, 2);
    if (note.target) {
      const isMissed = note.sung_midi === null;
      context.setLineDash(isMissed ? [3, 2] : []);
      context.strokeStyle = isMissed ? colours.bad : colours.muted;
      context.strokeRect(left, y(note.target + 0.5), length, semitone);
      context.setLineDash([]);
    }
  }

  // Where a bar opens with a rest or a held note, its line lies between the notes around it.
  function barLineS(before, note) {
    if (!before || note.beat === 1) return note.onset_s;
    const beatS = Math.min(0.5, (note.onset_s - before.onset_s) / note.beat);
    return note.onset_s - (note.beat - 1) * beatS;
  }

  // Text that would run into the text before it moves on by up to `slack`, or else is left out.
  function writeRow({ context, width }, y, labels, slack = 0) {
    let free = -Infinity;
    for (const [due, text] of labels) {
      const left = Math.max(due, free);
      if (left > due + slack || left < -400 || left > width) continue;
      context.fillText(text, left, y);
      free = left + context.measureText(text).width + 4;
    }
  }

  function drawBarsAndWords(sheet, notes, colours) {
    const { context, height, x } = sheet;
    const bars = notes.flatMap((note, i) => {
      const before = notes[i - 1];
      const opens = note.beat && (note.bar !== before?.bar || note.beat <= before.beat);
      return opens ? [[x(barLineS(before, note)), note.bar]] : [];
    });
    Object.assign(context, { fillStyle: colours.muted, globalAlpha: 0.35 });
    for (const [left] of bars) context.fillRect(left - 1, 0, 1, height - MARGIN_PX);
    context.globalAlpha = 1;
    const numbers = bars.map(([left, bar]) => [left + 3, bar]);
    writeRow(sheet, MARGIN_PX / 2, numbers);
    Object.assign(context, { fillStyle: colours.ink, font: "12px system-ui, sans-serif" });
    const words = notes
      .filter((note) => note.lyric)
      .map((note) => [x(note.onset_s), note.lyric + (note.joins_next ? "-" : "")]);
    writeRow(sheet, height - MARGIN_PX / 2, words, 50);
  }

  // `line` is {points, colour, width}, the sung pitch.
  function draw(canvas, { leftS, viewS, range, notes, line }) {
    const hasText = notes.some((note) => note.beat || note.lyric);
    const sheet = sheetOf(canvas, leftS, viewS, range, hasText ? MARGIN_PX : 0);
    const { context, width, y } = sheet;
    const names = ["good", "flat", "sharp", "bad", "muted", "ink", "card", "accent"];
    const colours = Object.fromEntries(names.map((name) => [name, themed(name)]));
    const semitone = y(0) - y(1);
    const whiteKeys = [];
    for (let midi = Math.ceil(range[0] + 0.5); midi <= range[1] - 0.5; midi++) {
      if (NAMES[midi % 12]?.length === 1) whiteKeys.push(midi);
    }
    Object.assign(context, { fillStyle: colours.card, globalAlpha: 0.6 });
    for (const midi of whiteKeys) context.fillRect(0, y(midi + 0.5) + 0.5, width, semitone - 1);
    context.globalAlpha = 1;
    for (const note of notes) {
      if (note.offset_s > leftS && note.onset_s < leftS + viewS) drawNote(sheet, note, colours);
    }
    trace(sheet, line.points);
    stroke(context, colours[line.colour], line.width);
    context.fillStyle = colours.muted;
    for (const midi of whiteKeys) {
      const hasRoom = semitone > 11 || "CG".includes(NAMES[midi % 12]);
      if (hasRoom) context.fillText(noteName(midi), 4, y(midi));
    }
    drawBarsAndWords(sheet, notes, colours);
    return sheet;
  }

  let speakers;

  // Sounds each note's target, as from the time `fromS`. Gives a function that stops it.
  function play(notes, fromS) {
    speakers ??= new AudioContext();
    speakers.resume();
    const periodicWave = new PeriodicWave(speakers, { imag: TONE.harmonics });
    const tone = new OscillatorNode(speakers, { periodicWave });
    const volume = new GainNode(speakers, { gain: 0 });
    const zeroS = speakers.currentTime - fromS;
    for (const { onset_s, offset_s, target } of notes) {
      const endS = Math.max(offset_s - TONE.gap_s, (onset_s + offset_s) / 2);
      if (endS <= fromS) continue;
      const startS = Math.max(onset_s, fromS);
      tone.frequency.setValueAtTime(440 * 2 ** ((target - 69) / 12), zeroS + startS);
      volume.gain.setTargetAtTime(TONE.level, zeroS + startS, TONE.ramp_s);
      volume.gain.setTargetAtTime(0, zeroS + endS, TONE.ramp_s);
    }
    tone.connect(volume).connect(speakers.destination);
    tone.start();
    return () => tone.stop();
  }

  return { draw, errorColour, noteName, play, rangeOf, sheetOf, stroke, themed, trace };
})();
