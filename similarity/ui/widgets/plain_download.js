// Saves a text as a file, once for each click that asked for it.
const saved = (window.similaritySaved ??= new Set());

export default function ({ data: { click, name, type, text } }) {
  if (saved.has(click)) return;
  saved.add(click);
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
