// Tells Python what is typed in a select box, so that it can offer the matches from a long list.
const PAUSE = 80; // milliseconds

export default function ({ data: container, setStateValue }) {
  let waiting;
  function typed({ target }) {
    if (!target.closest(`.st-key-${container}`)) return;
    const text = target.value;
    clearTimeout(waiting);
    waiting = setTimeout(() => setStateValue("typed", text), PAUSE);
  }
  document.addEventListener("input", typed, true);
  return () => document.removeEventListener("input", typed, true);
}
