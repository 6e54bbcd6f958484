// Stands in for the socket and the clock, so that the page does a 60 Hz screen's work however slowly it is drawn.

const FRAMES_A_SNAPSHOT = 12;
const RUSH_STEP_S = 30;
const LIFE_S = 600; // of a track: then the same walker has a new id
const STATES = ["ok", "near", "over", "unknown", "under"];

let clockMs = 0;
let time = Date.now() / 1000;
let socket, planned;
let calls = 0;
let held = 0;

performance.now = () => clockMs;
window.WebSocket = class {
  constructor() {
    socket = this;
  }
  send() {}
  close() {}
};

// Every call is made, but no pixel is filled: in software that would take minutes, and it is no part of the script.
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  const context = getContext.call(this, kind, options);
  if (kind === "webgl2") context.enable(context.RASTERIZER_DISCARD);
  return context;
};

function count(names, note) {
  for (const name of names) {
    const original = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...given) {
      note(given[0]);
      return original.apply(this, given);
    };
  }
}
count(["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"], () => calls++);
count(["createBuffer", "createTexture"], () => held++);
count(["deleteBuffer", "deleteTexture"], (object) => (held -= object ? 1 : 0));

/** Everyone walks in a circle of 3 m at 1.2 m/s. Zones change state, and alarms come and go, every 20 s. */
function snapshot(size) {
  const round = (value) => Math.round(value * 100) / 100;
  const people = Array.from({ length: size }, (_, i) => {
    const [cos, sin] = [Math.cos(time * 0.4 + i), Math.sin(time * 0.4 + i)];
    const [x, y] = [4 + 36 * ((i * 0.618) % 1) + 3 * cos, 4 + 16 * ((i * 0.377) % 1) + 3 * sin];
    const id = Math.floor(time / LIFE_S + i / size) * size + i;
    return { id, x: round(x), y: round(y), vx: round(-1.2 * sin), vy: round(1.2 * cos) };
  });
  const turn = Math.floor(time / 20);
  const zones = {};
  const alarms = [];
  planned.plan.zones.forEach(({ slug, name }, i) => {
    const [state, count] = [STATES[(turn + i) % STATES.length], Math.floor(time + i) % 9];
    zones[slug] = { count, density: count / 60, state, covered: state !== "unknown", limit: 4, breaches: [] };
    const alarm = { id: turn * 10 + i, key: `${slug} ${turn}`, kind: "max_people", subject: slug, name };
    if (state === "over") alarms.push({ ...alarm, opened: turn * 20, acknowledged: true, value: count, limit: 4 });
  });
  const cameras = Object.fromEntries(planned.plan.cameras.map(({ slug }) => [slug, { status: "ok", fps: 5 }]));
  const crowds = [{ x: 22, y: 12, radius_m: 1.5, count: 8 }];
  return JSON.stringify({ time, people, complete: true, zones, cameras, crowds, alarms, plan_version: planned.version });
}

const frame = () => new Promise(requestAnimationFrame);

window.feed = {
  async start() {
    planned = await (await fetch("/api/v1/workshops/demo/plan/")).json();
  },

  async choose(mode, heat) {
    const box = document.querySelector("[data-layer=heat]");
    if (box.checked !== heat) box.click();
    document.querySelector(`[data-mode="${mode}"]`).click();
    while (document.querySelector("#map").dataset.view !== mode) await frame();
  },

  /** Real time at 60 frames and 5 snapshots a second. Resolves to the draw calls of the last frame. */
  play(people, frames) {
    const texts = Array.from({ length: Math.ceil(frames / FRAMES_A_SNAPSHOT) }, () => {
      time += 0.2;
      return snapshot(people);
    });
    return new Promise((done) => {
      const step = (index) => {
        if (index === frames) return done(calls);
        calls = 0;
        clockMs += 1000 / 60;
        if (index % FRAMES_A_SNAPSHOT === 0) socket.onmessage({ data: texts[index / FRAMES_A_SNAPSHOT] });
        requestAnimationFrame(() => step(index + 1));
      };
      requestAnimationFrame(() => step(0));
    });
  },

  /** An hour, as a snapshot for every 30 s and then a frame. Resolves to what the GPU holds. */
  async rush(people) {
    for (let second = 0; second < 3600; second += RUSH_STEP_S) {
      time += RUSH_STEP_S;
      clockMs += 200;
      socket.onmessage({ data: snapshot(people) });
    }
    await frame();
    return held;
  },
};
