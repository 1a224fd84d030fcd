// Keys, editing in place, tooltips and the theme. Stored text only ever reaches the page as textContent.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const items = () => all("main .item").filter((item) => item.checkVisibility());

function move(step) {
  const list = items();
  const at = list.indexOf(document.activeElement.closest(".item"));
  const inView = list.findIndex((item) => item.getBoundingClientRect().top >= 0);
  list[at < 0 ? Math.max(0, inView) : at + step]?.focus();
}

// A key works on the item that has the focus, and otherwise on a control that belongs to no item.
function control(key) {
  const fitting = all("[data-key]").filter((one) => one.dataset.key === key && one.checkVisibility());
  const item = document.activeElement.closest(".item") ?? document.querySelector(".item.alone");
  return fitting.find((one) => item?.contains(one)) ?? fitting.find((one) => !one.closest(".item"));
}

function edit(item, open) {
  const editor = item.querySelector(".editor");
  editor.hidden = !open;
  if (!open) return item.focus();
  const field = editor.elements.text;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing) return;
  if (target.matches("input, textarea, select")) {
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form?.requestSubmit();
    if (key === "Escape") target.closest(".editor") ? target.form.reset() : target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" && !target.matches(".item")) return;
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  // A key that is held down must not go on to approve or drop the next item too.
  const found = !event.repeat && control(key);
  if (!found) return;
  event.preventDefault();
  found.matches("input, textarea") ? found.focus() : found.click();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-edit]")) edit(target.closest(".item"), true);
});
document.addEventListener("reset", ({ target }) => edit(target.closest(".item"), false));

// A cookie, since it outlives the port, which is different at each run.
document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `carry-theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
document.body.append(tip);
for (const name of ["pointerover", "focusin"]) {
  document.addEventListener(name, ({ target }) => {
    const mark = target.closest("[data-tip]");
    tip.hidden = !mark;
    if (!mark) return;
    tip.textContent = mark.dataset.tip;
    tip.style.left = "0";
    const box = mark.getBoundingClientRect();
    const left = Math.min(box.left + box.width / 2 - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 8);
    tip.style.left = `${Math.max(8, left)}px`;
    tip.style.top = `${box.top > tip.offsetHeight + 70 ? box.top - tip.offsetHeight - 8 : box.bottom + 8}px`;
  });
}

// After a change, the page comes back as it was left, with the focus where the work was.
document.addEventListener("submit", ({ target }) => {
  const place = { top: scrollY, item: items().indexOf(target.closest(".item")) };
  sessionStorage.setItem("place", JSON.stringify(place));
});
const notice = document.querySelector(".notice");
if (notice) {
  const place = JSON.parse(sessionStorage.getItem("place")) ?? { top: 0, item: -1 };
  const changed = items().find((item) => document.querySelector("main").dataset.at.split(",").includes(item.dataset.id));
  scrollTo(0, place.top);
  changed?.classList.add("changed");
  (changed && !changed.closest("aside") ? changed : items()[place.item])?.focus();
  const address = new URL(location);
  for (const name of ["done", "change", "at"]) address.searchParams.delete(name);
  history.replaceState(null, "", address);
  setTimeout(() => notice.matches(":hover, :focus-within") || notice.remove(), 8000 + 60 * notice.innerText.length);
}

addEventListener("load", () => {
  const cited = location.hash === "#cited" && document.getElementById("cited");
  if (cited) (cited.querySelector(".said mark") ?? cited).scrollIntoView({ block: "center" });
});
