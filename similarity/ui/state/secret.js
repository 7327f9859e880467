// Keeps a visit's secret in this tab's session storage, and shows it to a session that lacks it.
const NAME = "similarity.visit";

// Where a browser refuses storage, a visit still outlasts a dropped connection.
function read() {
  try {
    return JSON.parse(sessionStorage.getItem(NAME)) ?? window.similarityVisit;
  } catch {
    return window.similarityVisit;
  }
}

function write(visit) {
  window.similarityVisit = visit;
  try {
    sessionStorage.setItem(NAME, JSON.stringify(visit));
  } catch {}
}

export default function ({ data: { secret, hadFiles, answered, needed }, setTriggerValue }) {
  const kept = read();
  const stranger = kept && kept.secret !== secret;
  if (answered || !stranger) write({ secret, hadFiles });
  // A new visitor to a sample is not kept waiting for a second run.
  if (!answered && (stranger || needed)) setTriggerValue("kept", stranger ? kept : { secret });
}
