// EXPLAIN's lines as a tree. A step begins with words in capitals; other lines are its details.

import {h} from './dom.js';

const NAME = /[A-Z][A-Z-]*(?: (?:SCAN|JOIN|LOOKUP|OUTER|HASH|MERGE|ALL)\b)*(?= |$)/;
const STEP = new RegExp(`^(${NAME.source})(.*?)(?: \\[(store|driver)\\](?: \\(([^()]*)\\))?)?$`, 's');

export function plan({rows}) {
  const root = h('ul.plan');
  const open = [{indent: -1, children: root, details: root}];
  for (const [line] of rows) {
    const indent = line.search(/\S|$/);
    const parts = STEP.exec(line.slice(indent));
    if (!parts) {
      open.at(-1).details.append(h('div.note', {}, line.slice(indent)));
      continue;
    }
    while (open.at(-1).indent >= indent) {
      open.pop();
    }
    const [, name, rest, place, figures] = parts;
    const step = {indent, children: h('ul'), details: h('div')};
    open.at(-1).children.append(h('li', {},
      h(name === 'FULL SCAN' ? 'div.step.whole' : 'div.step', {},
        h('strong', {}, name), rest, place && h('span.badge', {}, place), figures && h('span.badge.warm', {}, figures),
        step.details),
      step.children));
    open.push(step);
  }
  return root;
}
