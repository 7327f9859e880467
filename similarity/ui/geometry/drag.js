// Lets the tips in the Plotly figure be dragged. Plotly reports no drags, so this listens to the
// pointer itself, and sends Python the tip's new coordinates a few times a second.
const REACH = 22; // pixels
const EVERY = 120; // milliseconds

// A drag outlives the reruns that it causes, each of which mounts this component anew.
const state = (window.similarityDrag ??= { drag: null });

function tipAt({ target, clientX, clientY }) {
  const plot = target.closest?.(".st-key-plane .js-plotly-plot");
  const tips = plot?.data?.find((trace) => trace.meta === "tips");
  const area = plot?.querySelector(".nsewdrag")?.getBoundingClientRect();
  if (!tips || !area) return null;
  const [left, right] = plot.layout.xaxis.range;
  const [bottom, top] = plot.layout.yaxis.range;
  const scale = (right - left) / area.width;
  const at = (x, y) => [left + (x - area.left) * scale, top - (y - area.top) * scale];
  const [x, y] = at(clientX, clientY);
  const gaps = tips.x.map((tipX, i) => Math.hypot(tipX - x, tips.y[i] - y) / scale);
  const index = gaps.indexOf(Math.min(...gaps));
  return gaps[index] <= REACH ? { index, at, scale, frame: [left, right, bottom, top], sent: 0 } : null;
}

export default function ({ setTriggerValue }) {
  function send(event, done) {
    const { index, at, scale, frame, last } = state.drag;
    const step = 10 ** Math.floor(Math.log10(scale * 4));
    const point = at(...last).map((value) => Math.round(value / step) * step);
    state.drag.sent = event.timeStamp;
    setTriggerValue("moved", { index, point, frame: done ? null : frame });
  }

  // A cancelled pointer has no position, so the tip stays where it was last moved to.
  function release(event) {
    if (!event.isPrimary) return;
    if (state.drag?.sent) send(event, true);
    state.drag = null;
  }

  const listeners = {
    pointerdown(event) {
      if (!event.isPrimary) return;
      state.drag = tipAt(event);
      if (state.drag) event.preventDefault();
    },
    pointermove(event) {
      const area = document.querySelector(".st-key-plane .nsewdrag");
      if (area) area.style.cursor = state.drag ? "grabbing" : tipAt(event) ? "grab" : "";
      if (!state.drag || !event.isPrimary) return;
      state.drag.last = [event.clientX, event.clientY];
      if (event.timeStamp - state.drag.sent > EVERY) send(event, false);
    },
    pointerup: release,
    pointercancel: release,
    // Refused at the start: redrawing removes the touched element, whose moves then never get here.
    touchstart(event) {
      if (state.drag) event.preventDefault();
    },
  };
  state.listening?.abort();
  const listening = (state.listening = new AbortController());
  for (const [name, listener] of Object.entries(listeners)) {
    document.addEventListener(name, listener, { capture: true, passive: false, signal: listening.signal });
  }
  return () => listening.abort();
}
