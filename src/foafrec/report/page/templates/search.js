// The index is loaded as a script, on first use, because a page on disk may not fetch files.
const form = document.querySelector("search"), box = form.querySelector("input");
const list = form.querySelector("ul"), note = form.querySelector("[role=status]"), root = form.dataset.root;
const MOST = 12;
// Letters whose mark Unicode does not count as an accent.
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ς: "σ" };
const fold = text => text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}'’]/gu, "")
  .replace(/./gu, letter => PLAIN[letter] ?? letter).replace(/[\s\p{P}]+/gu, " ").trim();
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
let entries;

function show() {
  const typed = fold(box.value), words = typed.split(" ");
  const closeness = ({ key }) => (key == typed) + key.startsWith(typed) + (" " + key).includes(" " + typed);
  const found = typed && entries ? entries.filter(({ key }) => words.every(word => key.includes(word))) : [];
  found.sort((a, b) => closeness(b) - closeness(a));
  list.replaceChildren(...found.slice(0, MOST).map(({ name, path, about }) => {
    const item = element("li"), link = item.appendChild(element("a", { href: root + path }));
    link.append(element("bdi", { textContent: name }), " ", element("small", { textContent: about }));
    return item;
  }));
  note.textContent = !typed || !entries ? "" : !found.length ? "Nothing found."
    : found.length > MOST ? `The first ${MOST} of ${found.length}. Type more to narrow it.` : `${found.length} found.`;
}

function load() {
  if (document.getElementById("index")) return;
  const onload = () => {
    entries = foafrecIndex.map(([name, path, about]) => ({ name, path, about, key: fold(name) }));
    show();
  };
  const onerror = event => { event.target.remove(); note.textContent = "The search index could not be loaded."; };
  document.head.append(element("script", { id: "index", src: root + "search-index.js", onload, onerror }));
}

box.addEventListener("focus", load);
box.addEventListener("input", () => { load(); show(); });
form.addEventListener("keydown", event => {
  const stops = [box, ...list.querySelectorAll("a")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key == "Enter" && event.target == box) stops[1]?.click();
  else if (event.key == "Escape") { box.value = ""; box.focus(); show(); }
  else return;
  event.preventDefault();
});
form.hidden = false;
