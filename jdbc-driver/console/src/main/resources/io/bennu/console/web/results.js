// What statements gave: rows, a chart of them, and the plan.

import {call} from './api.js';
import {empty, fill, h, load, tabs} from './dom.js';
import {count, duration} from './format.js';
import {grid} from './grid.js';
import {plan} from './plan.js';
import {plot} from './plot.js';

/** Shows the last that has rows. `text` is what ran, or null if it is not kept. */
export function results(all, text, explained) {
  const body = h('div');
  const lastWithRows = all.findLastIndex(result => result.grid);
  const first = lastWithRows < 0 ? all.length - 1 : lastWithRows;
  const show = index => fill(body, one(all[index], text, explained));
  show(first);
  return h('div.card', {},
    all.length > 1 && h('div.toolbar.ruled', {}, h('label', {}, 'Statement',
      h('select', {onchange: event => show(event.target.selectedIndex)},
        all.map((result, index) => h('option', {selected: index === first}, result.label))))),
    body);
}

function one(result, text, explained) {
  const rows = result.grid;
  if (!rows) {
    const changed = result.updateCount > 0 ? `${count(result.updateCount, 'row')} changed` : 'No rows changed';
    return empty('Done', `${changed}, in ${duration(result.millis)}.`);
  }
  const isPlan = explained || /^EXPLAIN\b/i.test(result.label);
  const views = {
    Results: async () => grid(rows),
    Chart: async () => plot(rows),
    Plan: async signal => plan(isPlan ? rows : await explain(text.slice(result.at.start, result.at.end), signal)),
  };
  const names = isPlan ? ['Plan'] : ['Results', 'Chart', ...(text === null ? [] : ['Plan'])];
  const view = h('div.view');
  const size = isPlan ? '' : `${rows.more ? 'The first ' : ''}${count(rows.rows.length, 'row')} in `;
  return [
    h('div.toolbar.ruled.flush', {}, tabs(names, names[0], name => load(fill(view), views[name])),
      h('span.note.pushed', {}, size, duration(result.millis))),
    (rows.more || rows.cut) && h('p.notice', {},
      rows.more ? 'There are more rows than the console shows. ' : 'Long values are cut short. ',
      'To get everything, use ', h('code', {}, 'bennu export'), '.'),
    view,
  ];
}

async function explain(sql, signal) {
  const outcome = await call('sql', {sql, explain: true}, signal);
  if (outcome.error) {
    throw outcome.error;
  }
  return outcome.results[0].grid;
}
