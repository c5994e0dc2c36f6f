// Each widget shows the text of its part's field, and writes to that. The text is the answer.
// One that cannot follow the text is locked, so that a click never erases what was typed.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function write(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function findLabel(word, labels) {
  return labels.find((label) => label === word) ?? labels.find((label) => label.toLowerCase() === word.toLowerCase());
}

// The labels that `text` lists, or null if it holds anything else.
function labelsIn(text, labels) {
  let typed = text.split(/(?:->|[\s,;>→])+/).filter(Boolean);
  if (typed.length === 1 && !findLabel(typed[0], labels)) typed = [...typed[0]];
  const found = typed.map((word) => findLabel(word, labels));
  return found.includes(undefined) || new Set(found).size < found.length ? null : found;
}

// Each of these wires its controls, and returns a function that shows a text and says whether it could.

function optionButtons(group, field) {
  const buttons = [...group.children];
  const options = buttons.map((button) => button.textContent);
  group.hidden = false;
  for (const button of buttons) button.addEventListener("click", () => write(field, button.textContent));
  return (text) => {
    const chosen = findLabel(text, options);
    for (const button of buttons) button.setAttribute("aria-pressed", button.textContent === chosen);
    return !text || chosen !== undefined;
  };
}

function tickBoxes(group, field) {
  const boxes = [...group.children].map((label) => {
    label.hidden = false;
    label.prepend(element("input", { type: "checkbox", value: label.dataset.option }));
    return label.firstChild;
  });
  const none = boxes.at(-1);
  group.addEventListener("change", ({ target }) => {
    const ticked = boxes.filter((box) => box.checked && (box === none) === (target === none));
    write(field, ticked.map((box) => box.value).join(", "));
  });
  return (text) => {
    const ticked = labelsIn(text.replace(/\band\b/g, ","), boxes.map((box) => box.value));
    for (const box of boxes) box.checked = ticked?.includes(box.value);
    return ticked !== null;
  };
}

function dropDowns(group, field) {
  const menus = [...group.querySelectorAll("select")];
  const items = menus.map((menu) => menu.dataset.item);
  const letters = [...menus[0].options].slice(1).map((option) => option.value);
  for (const menu of menus) menu.hidden = false;
  group.addEventListener("change", () => {
    const chosen = menus.filter((menu) => menu.value);
    write(field, chosen.map((menu) => `${menu.dataset.item}-${menu.value}`).join(", "));
  });
  // Here a letter picks an option, and Enter opens the list. Neither is a shortcut of the page.
  group.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && event.key !== "Escape") event.stopPropagation();
  });
  return (text) => {
    const PAIR = /(q?\d+) ?(?:->|[-:=.)→])? ?([a-z])(?![a-z])/gi;
    const pairs = [...text.matchAll(PAIR)].map((match) => [findLabel(match[1], items), findLabel(match[2], letters)]);
    const chosen = new Map(pairs);
    // "2a" may be an option's own words, which only the grader can tell.
    const mayBeWords = /\d[a-z]/i.test(text) && [...menus[0].options].some((option) => /\d ?[a-z]\b/i.test(option.text));
    const isAllPairs = /^[\s,;]*$/.test(text.replace(PAIR, "")) && !pairs.flat().includes(undefined);
    const isFollowed = isAllPairs && !mayBeWords && chosen.size === pairs.length;
    for (const menu of menus) menu.value = (isFollowed && chosen.get(menu.dataset.item)) || "";
    return isFollowed;
  };
}

function spanButtons(group, field) {
  const buttons = [...group.children];
  const SPAN = /(\d+)\s*(?:,|-|–|\.\.)\s*(\d+)/g;
  let spans = [];
  let anchor = null; // a word that has just been chosen alone, and whose span the next click ends
  const paint = () =>
    buttons.forEach((button, at) => {
      button.setAttribute("aria-pressed", spans.some(([a, b]) => a <= at && at <= b));
      button.classList.toggle("anchor", at === anchor);
    });
  const keep = (list) => write(field, `{${list.sort((x, y) => x[0] - y[0]).map(([a, b]) => `(${a},${b})`).join(", ")}}`);
  const without = (at) => spans.filter(([a, b]) => at < a || b < at);
  buttons.forEach((button, at) =>
    button.addEventListener("click", () => {
      if (anchor !== null) return keep([...without(anchor), [Math.min(anchor, at), Math.max(anchor, at)]]);
      if (without(at).length < spans.length) return keep(without(at));
      keep([...spans, [at, at]]);
      anchor = at;
      paint();
    }),
  );
  return (text) => {
    anchor = null;
    spans = [...text.matchAll(SPAN)].map((match) => [+match[1], +match[2]]);
    paint();
    return /^(?:[\s,;(){}[\]]|and)*$/.test(text.replace(SPAN, ""));
  };
}

function orderedItems(offered, field) {
  const chosen = offered.parentElement.querySelector(".steps.chosen");
  const items = new Map([...offered.children].map((item) => [item.dataset.step, item]));
  let order = [];
  let dragged = null;
  const move = (label, to) => {
    if (!order) return;
    const rest = order.filter((other) => other !== label);
    if (to !== null) rest.splice(Math.max(0, to), 0, label);
    write(field, rest.join(offered.dataset.joint ?? ", "));
  };
  for (const [label, item] of items) {
    item.draggable = true;
    item.addEventListener("dragstart", () => (dragged = label));
    item.addEventListener("click", ({ target }) => {
      const action = target.dataset.do;
      if (!action) return;
      const at = order.indexOf(label);
      const following = item.nextElementSibling ?? item.previousElementSibling;
      move(label, { add: items.size, up: at - 1, down: at + 1, drop: null }[action]);
      // Moving an item takes its focus away: put that where the keyboard will want it next.
      const next = action === "add" ? following : item;
      (next?.querySelector(`[data-do=${action === "drop" ? "add" : action}]`) ?? field).focus();
    });
  }
  for (const list of [offered, chosen]) {
    list.addEventListener("dragover", (event) => event.preventDefault());
    list.addEventListener("drop", (event) => {
      event.preventDefault();
      const onto = order?.indexOf(event.target.closest("li")?.dataset.step);
      if (dragged) move(dragged, list === offered ? null : onto < 0 ? items.size : onto);
      dragged = null;
    });
  }
  return (text) => {
    order = labelsIn(text, [...items.keys()]);
    offered.append(...items.values());
    chosen.append(...(order ?? []).map((label) => items.get(label)));
    return order !== null;
  };
}

function cellsIn(typed) {
  // What Python prints has a row in each inner pair of brackets.
  const lists = /^\s*(?:[\w.]+\()?\[/.test(typed) && !/[{=]|\][^\])]*[*/^]/.test(typed) && typed.match(/(?<=\[)[^[\]]*(?=\])/g);
  const text = lists ? lists.map((row) => row.trim().replace(/,?\s+|,/g, "\t")).join("\n") : typed;
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && !/^[\s|:]*-{3}[-\s|:]*$/.test(line));
  const sign = ["|", "\t", ";", ", "].find((sign) => text.includes(sign)) ?? /\s+/;
  const bare = (line) => (sign === "\t" ? line : line.trim().replace(/^\||\|$/g, ""));
  return lines.map((line) => bare(line).split(sign).map((cell) => cell.trim()));
}

// `text` cut at each `sign` that is outside all brackets.
function splitOutsideBrackets(text, sign) {
  const pieces = [""];
  let depth = 0;
  for (const token of text.split(new RegExp(`(${sign}|[()[\\]{}])`))) {
    if (/^[([{]$/.test(token)) depth += 1;
    if (/^[)\]}]$/.test(token)) depth -= 1;
    if (depth === 0 && new RegExp(`^(?:${sign})$`).test(token)) pieces.push("");
    else pieces[pieces.length - 1] += token;
  }
  return pieces.map((piece) => piece.trim());
}

// The items of a list on one line. What may be one cell's answer, like `1,234`, `1 1/2` or `max(1, 2)`, is one item.
function itemsIn(line, holds) {
  const typed = line.trim().replace(/[,;]$/, "");
  const inner = typed.match(/^(?:(?:np\.)?array\(\[(.*)\]\)|\[(.*)\]|c?\((.*)\))$/)?.slice(1).join("");
  const isWrapped = inner && !/^[^([]*[)\]]/.test(inner); // (a + b)/(c + d) is not
  const text = isWrapped ? inner.trim() : typed;
  const at = (sign) => splitOutsideBrackets(text, sign);
  if (at(";").length > 1) return at(";");
  if (holds === "sets") return /^\{.*\}$/.test(text) ? at("[,\\s]+") : [typed];
  if (holds === "tags") return at(",?\\s+|,");
  if (at(",\\s+").length > 1) return at(",\\s+");
  const isOneNumber = /^[-−]?(?:\d+,\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+ \d+\/\d+)%?$/.test(text);
  if (isOneNumber && !isWrapped) return [typed];
  if (at(",").length > 1) return at(",");
  const spaced = at("\\s+");
  const isList = holds === "words" || spaced.every((item) => /^[-−]?[\d.]+(?:e[-+]?\d+|\/[\d.]+|%)?$/i.test(item));
  return isList ? spaced : [typed];
}

function gridCells(table, field) {
  const columns = [...table.querySelectorAll("thead th")].map((cell) => cell.textContent);
  const labels = [...table.querySelectorAll("tbody th")].map((cell) => cell.textContent);
  const cells = [...table.tBodies[0].rows].map((row) => [...row.querySelectorAll("td")]);
  const inputs = cells.map((row, r) =>
    row.map((cell, c) => {
      if (!("open" in cell.dataset)) return null;
      const input = element("input", { type: "text", spellcheck: false, autocapitalize: "off", enterKeyHint: "enter" });
      input.setAttribute("aria-label", `row ${labels[r] ?? r + 1}, column ${columns[c] ?? c + 1}`);
      input.addEventListener("keydown", (event) => (event.key === "Enter" ? enter(event) : step(event, r, c)));
      input.addEventListener("paste", (event) => paste(event, r, c));
      return cell.appendChild(input);
    }),
  );
  table.style.setProperty("--cell", cells[0].length > 5 ? "3rem" : "clamp(4.2rem, 17vw, 6rem)");
  let written = null;

  // A cell is as wide as an unseen copy of its text.
  function widen() {
    for (const input of inputs.flat()) if (input) input.parentElement.dataset.text = input.value;
  }

  // Down the column, and on to the top of the next. In the last cell, Enter does what it does on the rest of the page.
  function enter(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const byColumn = inputs[0].flatMap((_, c) => inputs.map((row) => row[c])).filter(Boolean);
    const next = byColumn[byColumn.indexOf(event.target) + (event.shiftKey ? -1 : 1)];
    if (!next && !event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    next?.focus();
    next?.select();
  }

  function step(event, r, c) {
    const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    const { selectionStart, selectionEnd, value } = event.target;
    const isAtTheEdge = down || (right < 0 ? selectionStart === 0 : selectionEnd === value.length);
    if (down === undefined || event.shiftKey || !isAtTheEdge) return;
    do [r, c] = [r + down, c + right];
    while (inputs[r]?.[c] === null);
    inputs[r]?.[c]?.focus();
    inputs[r]?.[c]?.select();
    event.preventDefault();
  }

  function withoutLabels(rows) {
    const hasHeader = rows.length > 1 && columns.length && columns.join() === rows[0].slice(-columns.length).join();
    const body = rows.slice(hasHeader ? 1 : 0);
    const hasLabels = labels.join() === body.map((row) => row[0]).join() && body.every((row) => row.length > cells[0].length);
    return hasLabels ? body.map((row) => row.slice(1)) : body;
  }

  // Puts `rows` in from this cell on, if they fit and agree with the cells that are given.
  function fill(rows, top, left) {
    const places = rows.flatMap((row, r) => row.map((text, c) => [top + r, left + c, text]));
    const fits = ([r, c, text]) => inputs[r]?.[c] || (cells[r]?.[c] && ["", "-", cells[r][c].textContent].includes(text));
    if (!places.every(fits)) return false;
    for (const [r, c, text] of places) if (inputs[r][c]) inputs[r][c].value = text === "?" ? "" : text;
    return true;
  }

  const isWhole = (rows) => rows.length === cells.length && rows.every((row) => row.length === cells[0].length);

  // A list fills the grid if it has an item for each open cell. Else it goes along the row, or down the only column.
  function fillList(items, r, c) {
    const open = inputs.flat().filter(Boolean);
    if (items.length === open.length) {
      open.forEach((input, at) => (input.value = items[at] === "?" ? "" : items[at]));
      return true;
    }
    if (cells[0].length === 1) return fill(items.map((item) => [item]), r, 0);
    const row = items.slice(items[0] === labels[r] && items.length > cells[0].length ? 1 : 0);
    return fill([row], r, row.length === cells[0].length ? 0 : c);
  }

  function place(rows, r, c) {
    if (isWhole(rows)) return fill(rows, 0, 0);
    if (rows.length === 1) return fillList(rows[0], r, c);
    if (cells.length === 1 && rows.every((row) => row.length === 1)) return fillList(rows.flat(), r, c);
    return fill(rows, r, c);
  }

  function paste(event, r, c) {
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    const isTable = /[\t\n|]|^\s*(?:[\w.]+\()?\[\s*\[/.test(text);
    const rows = isTable ? withoutLabels(cellsIn(text)) : [itemsIn(text, table.dataset.holds)];
    if (!isTable && rows[0].length < 2) return;
    event.preventDefault();
    if (place(rows, r, c)) keep();
    else if (!field.value.trim()) write(field, text);
    else noteOf(field).textContent = "What was pasted does not fit here. Paste it into the text instead.";
  }

  function keep() {
    widen();
    const textOf = (input) => input.value.replaceAll("|", " ").trim();
    const rows = inputs.map((row, r) => row.map((input, c) => (input ? textOf(input) || "?" : cells[r][c].textContent || "-")));
    if (labels.length) rows.forEach((row, r) => row.unshift(labels[r]));
    if (columns.length) rows.unshift(labels.length ? ["", ...columns] : columns);
    const widths = rows[0].map((_, c) => Math.max(...rows.map((row) => row[c].length)));
    const lines = rows.map((row) => `| ${row.map((text, c) => text.padEnd(widths[c])).join(" | ")} |`);
    write(field, (written = inputs.flat().some((input) => input && textOf(input)) ? lines.join("\n") : ""));
  }

  table.addEventListener("input", keep);
  return (text) => {
    if (text === written) return true;
    written = null;
    for (const input of inputs.flat()) if (input) input.value = "";
    const rows = withoutLabels(cellsIn(text));
    const isFollowed = !text || (isWhole(rows) && fill(rows, 0, 0));
    widen();
    return isFollowed;
  };
}

// The sketch must be the tree that is marked, so it follows grader/kinds/tree for the spellings that people type.
// For any other, such as Python's, LaTeX's or one with words around it, there is no sketch.

// `text` as labelled brackets, or null.
function plainBrackets(text) {
  const hasMarkup = /[\\`§✗\x1c-\x1f\x85\ufeff]|_\{|[([]\s*['"]|\((?:p|P|prob[^\s=()]*) ?=/.test(text);
  if (hasMarkup || text.length > 5000) return null;
  const isCalls = /^[\p{L}\p{N}_]+[([]/u.test(text) && !/(?<![\p{L}\p{N}_])[([]/u.test(text); // S(NP(a), b)
  const brackets = isCalls ? text.replace(/([\p{L}\p{N}_]+)([([])/gu, "$2$1 ").replaceAll(",", " ") : text;
  return brackets
    .replace(/(?<=\[)[._](?=[\p{L}\p{N}_])/gu, " ") // [.NP a ]
    .replace(/\[([^\s()[\]]+)\]/g, " $1 "); // [NP [a]]
}

// What is in these brackets so far: words, and nodes with a label and children. `fault` says if they do not pair up.
function forestOf(brackets) {
  const open = [{ children: [] }];
  let isLabel = false;
  let extra = 0;
  for (const [token] of brackets.matchAll(/[()[\]]|[^\s()[\]]+/g)) {
    if ("([".includes(token)) {
      const node = { label: "", children: [] };
      open.at(-1).children.push(node);
      if (open.push(node) > 51) return { forest: [], fault: "" }; // past the 50 levels that are read
    } else if (")]".includes(token)) {
      if (open.length > 1) open.pop();
      else extra += 1;
    } else if (isLabel) open.at(-1).label = token;
    else open.at(-1).children.push(token);
    isLabel = "([".includes(token);
  }
  let fault = "";
  if (extra) fault = `Closing brackets too many: ${extra}.`;
  else if (open.length > 1) fault = `Brackets still open: ${open.length - 1}.`;
  return { forest: open[0].children, fault };
}

const isWord = (node) => typeof node === "string";

// Without a treebank's bare bracket, and without a ROOT or TOP that is none of the part's labels.
function unwrapped(tree, labels) {
  const inside = (node) => (node.children.length === 1 && !isWord(node.children[0]) ? node.children[0] : node);
  const top = tree.label ? tree : inside(tree);
  return /^(?:root|top)$/i.test(top.label) && !findLabel(top.label, labels) ? inside(top) : top;
}

// Null if a label is none of the part's own.
function drawnNode(node, labels) {
  if (isWord(node)) return element("span", { className: "node" }, element("i", {}, node));
  const label = labels.length && node.label ? findLabel(node.label, labels) : node.label;
  const children = node.children.map((child) => drawnNode(child, labels));
  if (label === undefined || children.includes(null)) return null;
  return element("span", { className: "node" }, element("b", {}, label), element("div", {}, ...children));
}

function treeSketch(sketch) {
  const labels = sketch.dataset.labels?.match(/\S+/g) ?? [];
  return (text) => {
    const { forest, fault } = forestOf(plainBrackets(text) ?? "");
    const isInBrackets = !isWord(forest[0]) && (fault || forest.length === 1);
    const drawn = isInBrackets ? forest.map((tree) => drawnNode(isWord(tree) ? tree : unwrapped(tree, labels), labels)) : [];
    sketch.hidden = !drawn.length || drawn.includes(null);
    if (sketch.hidden) sketch.replaceChildren();
    else sketch.replaceChildren(element("div", {}, ...drawn), element("p", { className: "faint" }, fault));
    return true;
  };
}

function noteOf(field) {
  return field.parentElement.querySelector(".locked");
}

const WIDGETS = { ".options": optionButtons, ".boxes": tickBoxes, ".menus": dropDowns, ".tokens": spanButtons, ".offered": orderedItems, ".cells": gridCells, ".sketch": treeSketch };

// A field prints only what fits in it, so a copy of its text is printed in its place.
addEventListener("beforeprint", () => {
  for (const copy of document.querySelectorAll(".printed")) copy.remove();
  for (const field of document.querySelectorAll(".part :is(textarea, input[type=text]):not(.cells *)")) {
    if (field.value.trim()) field.after(element("div", { className: `printed ${field.className}` }, field.value));
  }
});

// Returns a function to call after setting the field's value from outside.
function addWidgets(field) {
  const part = field.closest(".part");
  const [selector, widget] = Object.entries(WIDGETS).find(([selector]) => part?.querySelector(selector)) ?? [];
  if (!widget) return () => {};
  const controls = part.querySelector(selector);
  const show = widget(controls, field);
  field.before(element("p", { className: "faint locked", role: "status" }));
  const refresh = () => {
    const isFollowed = show(field.value.trim());
    for (const control of part.querySelectorAll(`:is(${selector}, .steps) :is(button, input, select)`)) control.disabled = !isFollowed;
    noteOf(field).textContent = isFollowed ? "" : "What is typed below is your answer. Clear it to use the controls above.";
  };
  field.addEventListener("input", refresh);
  refresh();
  return refresh;
}
