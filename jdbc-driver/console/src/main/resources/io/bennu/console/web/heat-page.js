// A table's heat map and hot spots, which refresh by themselves.

import {call} from './api.js';
import {empty, failure, fill, h, tabs} from './dom.js';
import {heatMap} from './heat-map.js';
import {saltAdvice, spotCard} from './hot-spots.js';

const REFRESH = 5000;

const MEASURES = new Map([
  ['All', {of: cell => cell.reads + cell.writes, operations: ['READ', 'WRITE']}],
  ['Reads', {of: cell => cell.reads, operations: ['READ']}],
  ['Writes', {of: cell => cell.writes, operations: ['WRITE']}],
]);

export async function heatPage(target, _table, leaving) {
  const map = h('div');
  const advice = h('div.stack');
  const salt = h('div');
  const reading = h('span.heat-reading', {}, 'Point at the map for figures.');
  let heat = await call('heat', target, leaving);
  let measure;

  function draw() {
    const spots = heat.spots.filter(spot => measure.operations.includes(spot.operation));
    fill(map, heat.cells.length > 0 ? heatMap(heat, measure.of, spots, reading)
      : empty('No traffic to show', 'The map has the last hour’s reads and writes of a table that you may read whole. A view’s are its table’s.'));
  }

  /** The SQL is left alone while it is the same, so that it can be selected. */
  function advise(before) {
    fill(advice, heat.spots.map(spot => spotCard(spot)),
      heat.spots.length === 0 && heat.cells.length > 0 && h('p.calm', {}, 'No hot spot in the latest traffic.'));
    if (heat.saltedCopy !== before) {
      fill(salt, heat.saltedCopy && saltAdvice(heat.saltedCopy));
    }
  }

  async function refresh() {
    try {
      const before = heat.saltedCopy;
      heat = document.hidden ? heat : await call('heat', target, leaving);
      draw();
      advise(before);
    } catch (error) {
      fill(advice, failure(error));
    }
    if (!leaving.aborted) {
      setTimeout(refresh, REFRESH);
    }
  }

  const choice = tabs([...MEASURES.keys()], 'All', name => {
    measure = MEASURES.get(name);
    draw();
  });
  advise(null);
  setTimeout(refresh, REFRESH);
  return [
    h('div.card', {}, h('div.toolbar.ruled.flush', {}, choice,
      h('span.note.pushed', {}, 'Each range holds about as many rows. Figures are sampled.')), map),
    advice,
    salt,
  ];
}
