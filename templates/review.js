"use strict";
// Filters the rows. It reads the page and hides parts of it, and never writes markup.
{
  const byId = (id) => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const lower = (text) => text.toLowerCase();
  const [byUser, byObject] = [byId("by-user"), byId("by-object")];

  /** The text of an element, with a break between its lines. */
  const textOf = (element) =>
    [...element.childNodes].map((node) => node.nodeValue ?? textOf(node)).join("\n");

  /** Whether a name with wildcards may cover `name`. It errs towards showing the row. */
  const mayCover = (pattern, name) => {
    const wildcard = pattern.search(/[*?%#]|\$\{|-$/);
    const stem = pattern.slice(0, wildcard).replace(/[./]$/, "");
    return pattern === "(any)" || (wildcard >= 0 && name.startsWith(stem));
  };

  const read = (block) => {
    const titles = all("th", block).map((title) => title.textContent);
    const named = titles.findIndex((title) => title === "Object" || title === "Channel");
    return all("tbody tr", block).map((element) => {
      const subjects = lower(element.dataset.who ?? block.dataset.who ?? "").split("\t").filter(Boolean);
      const names = named < 0 ? [] : lower(textOf(element.cells[named])).split(/, |\n/);
      return { element, subjects, names, text: lower(textOf(element)) };
    });
  };

  let blocks, groups;
  const index = () => {
    const found = all("section:not(#gaps, #read) .block");
    blocks = found.map((element) => ({ element, rows: read(element) }));
    groups = all("#groups tbody tr").map(({ cells }) => ({
      name: lower(cells[0].textContent),
      members: all("div", cells[1]).map((member) => lower(member.textContent)),
    }));
  };

  const filter = () => {
    if (!blocks) index();
    const [user, object] = [byUser, byObject].map((input) => lower(input.value.trim()));
    const has = (group) => group.members.some((member) => member.includes(user));
    const theirs = new Set(groups.filter(has).map((group) => group.name));
    const words = [user, ...theirs];
    const isTheirs = (subject) => {
      const [, kind, name] = subject.match(/(\w+) (.*)/s);
      if (kind === "group") return name.includes(user) || theirs.has(name) || name.split(" and ").every((it) => theirs.has(it));
      // Anyone may be among everyone, fit a mask, or call a channel.
      return kind !== "user" || name.includes(user);
    };
    const fitsUser = ({ subjects, text }) =>
      subjects.length ? subjects.some(isTheirs) : words.some((word) => text.includes(word));
    const fitsObject = ({ text, names }) =>
      text.includes(object) || (!qmgrs.has(object) && names.some((name) => mayCover(name, object)));
    let [shown, total] = [0, 0];
    for (const { element, rows } of blocks) {
      const before = shown;
      for (const row of rows) {
        const fits = (!user || fitsUser(row)) && (!object || fitsObject(row));
        if (row.element.hidden === fits) row.element.hidden = !fits;
        shown += fits;
      }
      total += rows.length;
      element.hidden = shown === before;
    }
    for (const part of all("figure > svg > :is(g, path)")) {
      const isLit = !qmgrs.has(object) || part.matches(".node") || lower(part.textContent).includes(object);
      part.classList.toggle("dimmed", !isLit);
    }
    const terms = [byUser, byObject].map((input) => input.value.trim()).filter(Boolean);
    byId("filtered").value = terms.length ? `Filtered by ${terms.join(" and ")}: ${shown} of ${total} rows` : "";
  };

  const qmgrs = new Set(all(".node.qmgr > title").map((title) => lower(title.textContent)));
  let timer;
  byId("filter").addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(filter, 150);
  });
  // For browsers whose style sheets cannot open them.
  addEventListener("beforeprint", () => all("details").forEach((details) => (details.open = true)));
  byId("filter").hidden = false;
}
