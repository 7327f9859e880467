// Tells Python what is typed in a select box, so that it can offer the matches from a long list.
// Enter waits for those matches, or it would choose among the old ones.
const PAUSE = 80; // milliseconds

// By container. It outlives the answers, each of which runs the function below anew.
const boxes = (window.similarityTyping ??= {});

export default function ({ data: { container, answered }, setStateValue }) {
  const box = (boxes[container] ??= {});
  const inside = (target) => target.closest(`.st-key-${container}`);

  function ask(text, pause) {
    clearTimeout(box.timer);
    box.timer = setTimeout(() => setStateValue("typed", text), pause);
  }

  const listeners = {
    input({ target }) {
      if (!inside(target)) return;
      Object.assign(box, { text: target.value, held: null });
      ask(box.text, PAUSE);
    },
    keydown(event) {
      if (event.key !== "Enter" || event.isComposing || !inside(event.target)) return;
      if (box.text !== event.target.value || box.text === answered) return;
      event.preventDefault();
      event.stopPropagation();
      box.held = event.target;
      ask(box.text, 0);
    },
  };
  box.listening?.abort();
  const listening = (box.listening = new AbortController());
  for (const [name, listener] of Object.entries(listeners)) {
    document.addEventListener(name, listener, { capture: true, signal: listening.signal });
  }

  if (box.held && box.text === answered) {
    setTimeout(() => {
      const enter = new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true });
      if (box.held === document.activeElement) box.held.dispatchEvent(enter);
      box.held = null;
    }, PAUSE); // for the list to be drawn
  }
  return () => listening.abort();
}
