// A table's rows as of any time, and the history of one of them.

import {call} from './api.js';
import {empty, fill, h, load} from './dom.js';
import {grid} from './grid.js';
import {timeControl} from './time-control.js';
import {markMoment, timeline} from './timeline.js';

export function rowsPage(target, table, leaving) {
  const key = table.columns.filter(column => column.keyPart > 0).sort((a, b) => a.keyPart - b.keyPart);
  const inputs = key.map(column => h('input', {placeholder: column.name, title: column.type, 'aria-label': column.name}));
  const rows = h('div.view');
  const history = h('div.view', {}, empty('No row chosen', 'Click a row, or give a whole key, to see each version of its cells.'));
  const rowKey = h('code');
  let prefix = [];
  /** The offset of each page so far. */
  let offsets = [0];

  const time = timeControl(() => {
    markMoment(history, time.value());
    showRows([0]);
  });

  function showRows(nextOffsets) {
    offsets = nextOffsets;
    load(rows, async signal => {
      const offset = offsets.at(-1);
      const page = await call('rows', {...target, key: prefix, asOf: time.value(), offset}, signal);
      const end = offset + page.grid.rows.length;
      time.setClock(page.now);
      return [
        grid(page.grid, key.length > 0 ? index => showHistory(page.keys[index]) : undefined),
        (offset > 0 || page.grid.more) && h('div.toolbar.footer', {},
          h('span.note', {}, `Rows ${offset + 1} to ${end}`),
          h('button.pushed', {disabled: offset === 0, onclick: () => showRows(offsets.slice(0, -1))}, 'Previous'),
          h('button', {disabled: !page.grid.more, onclick: () => showRows([...offsets, end])}, 'Next')),
      ];
    }, leaving);
  }

  async function showHistory(parts) {
    fill(rowKey, parts.map(part => part ?? 'NULL').join(', '));
    await load(history, async signal => timeline(await call('history', {...target, key: parts}, signal), time.set), leaving);
    markMoment(history, time.value());
    history.scrollIntoView({block: 'nearest'});
  }

  function find(event) {
    event.preventDefault();
    const parts = inputs.map(input => input.value);
    prefix = parts.slice(0, parts.findLastIndex(part => part !== '') + 1);
    showRows([0]);
    if (prefix.length === key.length) {
      showHistory(prefix);
    }
  }

  showRows([0]);
  return [
    h('div.card.rows', {}, time.element,
      key.length > 0 && h('form.toolbar.ruled.key-filter', {onsubmit: find}, h('span.caption', {}, 'Key'), inputs, h('button', {}, 'Find')),
      rows),
    key.length > 0 && h('div.card', {}, h('div.toolbar.ruled', {}, h('h2', {}, 'Cell history'), rowKey), history),
  ];
}
