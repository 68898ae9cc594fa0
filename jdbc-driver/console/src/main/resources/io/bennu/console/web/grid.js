// A table of values. Rows are added as they scroll into view.

import {h, showDialog, value} from './dom.js';

const CELLS_AT_ONCE = 2000;
const CHARS_IN_CELL = 200;

/** A click opens a value, unless `choose` is given: that gets the row's index. */
export function grid({columns, rows}, choose) {
  const body = h('tbody');
  const frame = h('div.grid', {tabIndex: 0}, h('table', {},
    h('thead', {}, h('tr', {}, columns.map(column =>
      h(`th.${column.kind}`, {scope: 'col'}, h('bdi', {}, column.name), column.type && h('small', {}, column.type))))),
    body), rows.length === 0 && h('div.note', {}, 'No rows'));

  function cell(text, column) {
    const open = () => showDialog(column.name, h('pre', {}, value(text)));
    return h(`td.${column.kind}`, choose ? {ondblclick: open} : {onclick: () => getSelection().isCollapsed && open()},
      value(text?.slice(0, CHARS_IN_CELL).replace(/\r\n|[\r\n]/g, '↵') ?? null));
  }

  function row(index) {
    const line = h('tr', {}, rows[index].map((text, i) => cell(text, columns[i])));
    if (choose) {
      line.tabIndex = 0;
      line.onclick = () => {
        body.querySelector('.chosen')?.classList.remove('chosen');
        line.classList.add('chosen');
        choose(index);
      };
      line.onkeydown = event => event.key === 'Enter' && line.click();
    }
    return line;
  }

  function addRows() {
    const first = body.children.length;
    const last = Math.min(rows.length, first + Math.max(50, CELLS_AT_ONCE / columns.length));
    for (let index = first; index < last; index++) {
      body.append(row(index));
    }
  }

  addRows();
  frame.onscroll = () => frame.scrollTop + 2 * frame.clientHeight > frame.scrollHeight && addRows();
  return frame;
}
