// The report's facts, and what its scripts share. embedded.c joins those scripts into one.
// Users' text goes into text nodes, and never into markup.

const byId = (id) => document.getElementById(id);
const facts = JSON.parse(byId("facts").textContent);
const { picture, identify, intonation } = facts;
const segments = facts.timeline?.segments ?? [];
const followsScore = facts.score !== null && intonation.status === "ok";
const { noteName, stroke, themed } = pianoRoll;
const player = byId("player");
const scroller = byId("scroller");

const OPENING_VIEW_S = 24;
const NARROWEST_VIEW_S = 2;
const RANGE_DB = 58;
const SINGER_COLOURS = ["#6547dd", "#0b7f86", "#b8377a", "#a35f00", "#3b7a1e", "#2a63bd"];

// Times in `state` count from the start of the page's sound, and those in `facts` from the file's.
const state = { stem: null, viewS: 0, sounds: {}, heard: "take", stopNotes: null };

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function bytesOf(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const clock = (s) => `${Math.floor(s / 60)}:${String(Math.floor(s % 60)).padStart(2, "0")}`;
const signed = (value) => (Math.round(value) > 0 ? "+" : "") + Math.round(value);
