// Describes the page as plain data, and changes only what differs, so focus and typing survive.
// Python puts a translation in place of each text that is marked with an underscore.

// Children may be nested in lists, and those that are false are left out. A text is always text.
function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return { name, properties: { class: classes.join(" ") || null, ...properties }, children };
}

// A child is known by its place in those lists, so one that comes or goes moves no other.
function slotsOf(child, path = "") {
  if (Array.isArray(child)) return child.flatMap((each, index) => slotsOf(each, `${path}.${index}`));
  return child || child === 0 ? [[`${path} ${child.name} ${child.properties?.key}`, child]] : [];
}

function patch(parent, children) {
  const wanted = new Map(slotsOf(children));
  for (const node of [...parent.childNodes]) if (!wanted.has(node.place)) node.remove();
  [...wanted].forEach(([place, child], index) => {
    let node = parent.childNodes[index];
    if (node?.place !== place) {
      const made = child.name ? document.createElement(child.name) : document.createTextNode("");
      node = parent.insertBefore(Object.assign(made, { place }), node ?? null);
    }
    if (child.name) patchElement(node, child);
    else if (node.data !== String(child)) node.data = child;
  });
}

// `html` is only for what the server has escaped. `key` tells apart things that look alike.
function patchElement(node, { properties, children }) {
  const before = node.described ?? {};
  node.described = properties;
  if (properties.html === undefined) patch(node, children);
  for (const name in { ...before, ...properties }) {
    const value = properties[name] ?? null;
    if (name.startsWith("on")) node[name] = value;
    else if (name === "value") node === typing?.node || node.value === value || (node.value = value);
    else if (name === "key" || value === before[name]) continue;
    else if (name === "html") value === null || (node.innerHTML = value);
    else if (value === null || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

function fill(text, values) {
  return text.replace(/\{(\w+)\}/g, (all, name) => values[name]);
}

// A sentence of the kit's, with `code` in it.
function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→" };

// Its key presses it, from anywhere but a field.
function button(label, key, onclick, properties = {}) {
  const cap = key && h("kbd", { "aria-hidden": "true" }, KEY_NAMES[key] ?? key);
  return h(
    "button",
    { type: "button", onclick, "aria-keyshortcuts": key || null, ...properties },
    cap,
    label,
  );
}

// A part that scrolls by itself.
function pane(name, label, key, ...children) {
  return h(`section.pane.${name}`, { tabindex: 0, "aria-label": label, key }, children);
}
