// Create and find elements. Strings become text nodes, never HTML.

// Create an element. A function in `attributes` becomes the listener for the event of that name.
export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children);
  return element;
}

export const getById = (id) => document.getElementById(id);
