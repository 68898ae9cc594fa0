// Builds elements. A string child is always a text node, so stored text stays text.

export const byId = id => document.getElementById(id);

/**
 * @param tag a name, and classes after dots
 * @param properties set on the element, as is each of `style`; names with a dash are attributes
 */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key === 'style') {
      Object.assign(element.style, value);
    } else if (key.includes('-')) {
      element.setAttribute(key, value);
    } else {
      element[key] = value;
    }
  }
  return fill(element, ...children);
}

/** Replaces its children. Arrays are flattened, and false, null and undefined left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) {
      element.append(child);
    }
  }
  return element;
}

export const empty = (title, hint) => h('div.empty', {}, h('strong', {}, title), h('p', {}, hint));

export const failure = error => h('div.failure', {role: 'alert'},
  error.sqlState && h('span.badge', {}, error.sqlState), h('span', {}, error.message));

/** A stored value, with NULL unlike any text. */
export const value = text => (text === null ? h('span.null', {}, 'NULL') : h('bdi', {}, text));

/** Buttons of which one is chosen. It calls `choose` for that one at once. */
export function tabs(names, chosen, choose) {
  const buttons = names.map(name => h('button', {role: 'tab', onclick: () => select(name)}, name));
  function select(name) {
    buttons.forEach((button, i) => button.setAttribute('aria-selected', names[i] === name));
    choose(name);
  }
  select(chosen);
  return h('div.tabs', {role: 'tablist'}, buttons);
}

export function showDialog(title, ...content) {
  fill(byId('dialog-title'), title);
  fill(byId('dialog-body'), content);
  byId('dialog').showModal();
}

export const closeDialog = () => byId('dialog').close();

const loading = new WeakMap();

/**
 * Fills an element with what `make` resolves to, or with its failure. A later load of the element
 * aborts the signal that `make` is given, as does `outer`.
 */
export async function load(element, make, outer) {
  loading.get(element)?.abort();
  const own = new AbortController();
  const signal = outer ? AbortSignal.any([own.signal, outer]) : own.signal;
  loading.set(element, own);
  element.setAttribute('aria-busy', true);
  const content = await make(signal).catch(failure);
  if (!signal.aborted) {
    element.removeAttribute('aria-busy');
    fill(element, content);
  }
}
