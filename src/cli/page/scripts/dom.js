// What every script needs of the page. The scripts share one global scope, and are not modules, so
// that they can be written into a page as they are.

/**
 * The element with this id, which must be of this type.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * Adds an SVG element as the last child of another.
 * @template {keyof SVGElementTagNameMap} Name
 * @param {Element} parent
 * @param {Name} name
 * @param {Record<string, string | number>} attributes
 */
function addShape(parent, name, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, String(value));
  return parent.appendChild(shape);
}

/** The JSON that came with the page. */
const pageData = JSON.parse(byId("data", HTMLScriptElement).text);

/** A number, with its thousands set apart. */
const grouped = new Intl.NumberFormat("en-US").format;

/**
 * Runs the action that a key stands for, unless the focused control has its own use for the key.
 * @param {(event: KeyboardEvent) => (() => void) | undefined} actionFor
 */
function onKeys(actionFor) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const owners = event.key === " " ? "select, summary" : "select, .scrolls";
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    const action = actionFor(event);
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.type === "keydown") action();
  };
  document.addEventListener("keydown", listener);
  // Some browsers press the focused button when Space comes up.
  document.addEventListener("keyup", listener);
}
