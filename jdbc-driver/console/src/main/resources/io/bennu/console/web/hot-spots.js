// Hot spots in words, with their remedies.

import {call} from './api.js';
import {empty, h} from './dom.js';
import {clock, tableName} from './format.js';
import {linkTo} from './places.js';
import {openInEditor} from './sql-page.js';

const TITLES = {KEY: 'Hot key', RANGE: 'Hot range', SCANS: 'Hot range of scans', SEQUENCE: 'Moving hot spot'};

function finding({kind, operation, batched, share, startKey, endKey}) {
  const traffic = `${Math.round(100 * share)}% of ${batched ? 'batched ' : ''}${operation === 'READ' ? 'reads' : 'writes'}`;
  const key = text => h('code', {}, text);
  if (kind === 'SEQUENCE') {
    return `${traffic} come in the order of their keys, so one range at a time takes them all.`;
  } else if (kind === 'KEY') {
    return [`${traffic} go to `, startKey === null ? 'one key that has no row' : key(startKey), '.'];
  }
  return [`${traffic} go to the keys from `, key(startKey), endKey === null ? ' on' : [' to ', key(endKey)], '.'];
}

export const spotCard = (spot, link) => h('div.card.spot', {},
  h('div.toolbar', {}, h('h2', {}, TITLES[spot.kind]), link, h('span.note.pushed', {}, `Last traffic at ${clock(spot.lastPeriod)}`)),
  h('p', {}, finding(spot)),
  h('p.note', {}, spot.advice));

export const saltAdvice = sql => h('div.card', {},
  h('div.toolbar.ruled', {}, h('h2', {}, 'A salted copy'),
    h('span.note', {}, 'It takes the rows, but no indexes, views, grants, dynamic cells, history or identity counters.'),
    h('button.pushed', {onclick: () => openInEditor(sql)}, 'Open in the editor')),
  h('pre', {}, sql));

export async function allSpots(signal) {
  const spots = await call('spots', {}, signal);
  return [
    h('div.title', {}, h('h1', {}, 'Hot spots')),
    spots.length === 0
      ? h('div.card', {}, empty('No hot spots', 'No table that you may read has crowded traffic. Each table’s page has its heat map.'))
      : spots.map(spot => spotCard(spot, h('a', {href: linkTo('heat', spot)}, tableName(spot)))),
  ];
}
