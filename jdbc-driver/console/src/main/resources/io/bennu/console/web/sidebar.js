// The schema browser: tables by schema, each of which opens to its columns.

import {call} from './api.js';
import {byId, empty, h, load} from './dom.js';
import {learnNames} from './editor.js';
import {currentPlace, linkTo} from './places.js';

const TYPING_PAUSE = 200;

let typing;

export function refreshTables() {
  const search = byId('search').value;
  load(byId('table-list'), async signal => {
    const {tables, more} = await call('tables', {search}, signal);
    const own = tables.filter(table => table.type !== 'SYSTEM TABLE');
    learnNames('table', tables.map(table => table.sql));
    return [
      own.length === 0 && (search ? tables.length === 0 && empty('No match', 'No table that you may see has this in its name.')
        : empty('No tables yet', 'Those that you make or are granted appear here.')),
      [...Map.groupBy(tables, table => table.schema)].map(([schema, members]) =>
        h('details.schema', {open: search !== '' || members[0].type !== 'SYSTEM TABLE'},
          h('summary', {}, schema || 'Default schema'), members.map(entry))),
      more && h('p.note', {}, 'There are more. Type a part of a name to find them.'),
    ];
  }).then(() => markTable(currentPlace()));
}

export function markTable(place) {
  for (const link of byId('table-list').querySelectorAll('a')) {
    link.ariaCurrent = link.hash === linkTo('rows', place) ? 'page' : null;
  }
}

function entry(table) {
  const columns = h('div.columns', {hidden: true});
  const toggle = h('button.twisty', {'aria-label': `Columns of ${table.name}`, 'aria-expanded': false});
  toggle.onclick = () => {
    columns.hidden = !columns.hidden;
    toggle.ariaExpanded = !columns.hidden;
    if (!columns.hidden) {
      load(columns, signal => columnList(table, signal));
    }
  };
  return [
    h('div.entry', {}, toggle, h('a', {href: linkTo('rows', table), title: table.name}, table.name),
      table.type === 'VIEW' && h('span.badge', {}, 'view')),
    columns,
  ];
}

async function columnList({schema, name}, signal) {
  const {columns} = await call('table', {schema, name}, signal);
  learnNames('column', columns.map(column => column.sql));
  return columns.map(column => h(column.keyPart ? 'div.key' : 'div', {title: `${column.name} ${column.type}`},
    h('span', {}, column.name), h('small', {}, column.type)));
}

byId('search').oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(refreshTables, TYPING_PAUSE);
};
