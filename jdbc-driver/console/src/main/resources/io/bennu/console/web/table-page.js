// One table: its rows, its structure or its heat map.

import {call} from './api.js';
import {h, load} from './dom.js';
import {learnNames} from './editor.js';
import {tableName} from './format.js';
import {grid} from './grid.js';
import {heatPage} from './heat-page.js';
import {linkTo} from './places.js';
import {rowsPage} from './rows-page.js';
import {openInEditor} from './sql-page.js';

const PAGES = new Map([
  ['rows', {title: 'Rows and history', make: rowsPage}],
  ['structure', {title: 'Structure', make: structure}],
  ['heat', {title: 'Heat map', make: heatPage}],
]);

export async function tablePage(place, signal) {
  const target = {schema: place.schema, name: place.name};
  const table = await call('table', target, signal);
  const current = PAGES.has(place.page) ? place.page : 'rows';
  const body = h('div.stack');
  learnNames('column', table.columns.map(column => column.sql));
  load(body, async () => PAGES.get(current).make(target, table, signal), signal);
  return [
    h('div.title', {}, h('h1', {}, tableName(target)),
      h('nav.tabs', {}, [...PAGES].map(([page, {title}]) =>
        h('a', {href: linkTo(page, target), ariaCurrent: page === current ? 'page' : null}, title))),
      h('button.pushed', {onclick: () => openInEditor(`SELECT * FROM ${table.sql} LIMIT 100;`)}, 'Query')),
    body,
  ];
}

function structure(_target, {columns, families, indexes, definition}) {
  const card = (title, content) => h('div.card', {}, h('div.toolbar.ruled', {}, h('h2', {}, title)), content);
  const listing = (names, rows) => grid({
    columns: names.map(name => ({name, kind: 'text'})),
    rows: rows.map(row => row.map(text => text ?? '')),
  });
  return [
    card('Columns', listing(['Name', 'Type', 'Key part', 'Family', 'Nullable', 'Default'], columns.map(column =>
      [column.name, column.type, `${column.keyPart || ''}`, column.family, column.nullable ? 'yes' : 'no', column.fallback]))),
    families.rows.length > 0 && card('Column families', listing(['Family', 'History', 'Versions', 'TTL in seconds'], families.rows)),
    indexes.rows.length > 0 && card('Indexes', listing(['Index', 'State', 'Definition'], indexes.rows)),
    definition && card('Definition', h('pre', {}, definition)),
  ];
}
