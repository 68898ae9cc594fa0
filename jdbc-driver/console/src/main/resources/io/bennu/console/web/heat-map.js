// Draws traffic by key range (down) and time (across). The canvas has a pixel for each cell.

import {fill, h} from './dom.js';
import {clock, compact, count} from './format.js';

/** From none to most. They rise in lightness, so they need no sense of colour. */
const COLOURS = [[16, 20, 44], [52, 36, 112], [128, 42, 128], [206, 68, 94], [246, 138, 48], [252, 236, 150]];
const FEWEST_PERIODS = 18;
const KEY_LABELS = 8;
const TIME_LABELS = 4;

/** The square root keeps light traffic visible beside a hot spot. */
function colour(share) {
  const place = Math.sqrt(share) * (COLOURS.length - 1);
  const below = Math.min(Math.floor(place), COLOURS.length - 2);
  return `rgb(${COLOURS[below].map((low, i) => low + (COLOURS[below + 1][i] - low) * (place - below)).join(' ')})`;
}

const percent = share => `${100 * share}%`;

/** `measure` gives a cell's figure, and `reading` is where to describe the one under the pointer. */
export function heatMap({rangeStarts, cells}, measure, spots, reading) {
  const {seconds} = cells[0];
  const step = 1000 * seconds;
  const last = cells.reduce((most, cell) => Math.max(most, cell.start), 0);
  const first = cells.reduce((least, cell) => Math.min(least, cell.start), last - (FEWEST_PERIODS - 1) * step);
  const periods = (last - first) / step + 1;
  const ranges = rangeStarts.length;
  const most = cells.reduce((high, cell) => Math.max(high, measure(cell)), 1);
  const byPlace = new Map(cells.map(cell => [(cell.start - first) / step * ranges + cell.range, cell]));

  const canvas = h('canvas', {width: periods, height: ranges, role: 'img', 'aria-label': 'Heat map of key ranges over time'});
  const context = canvas.getContext('2d');
  context.fillStyle = colour(0);
  context.fillRect(0, 0, periods, ranges);
  for (const cell of cells) {
    context.fillStyle = colour(measure(cell) / most);
    context.fillRect((cell.start - first) / step, cell.range, 1, 1);
  }

  canvas.onpointermove = event => {
    const period = Math.min(periods - 1, Math.floor(event.offsetX / canvas.clientWidth * periods));
    const range = Math.min(ranges - 1, Math.floor(event.offsetY / canvas.clientHeight * ranges));
    const {reads = 0, writes = 0} = byPlace.get(period * ranges + range) ?? {};
    fill(reading, h('strong', {}, `${count(reads, 'read')}, ${count(writes, 'write')}`),
      ` in ${seconds} s from ${clock(first + period * step)}`, rangeStarts[range] && [', keys from ', h('code', {}, rangeStarts[range])]);
  };

  const labelEvery = Math.ceil(ranges / KEY_LABELS);
  return h('div.heat', {},
    h('div.heat-keys', {style: {gridTemplateRows: `repeat(${ranges}, minmax(0, 1fr))`}}, rangeStarts.map((key, range) => range % labelEvery === 0
      && h('span', {title: key ?? '', style: {gridRow: range + 1}}, key ?? 'no rows'))),
    h('div.heat-cells', {}, canvas, spots.map(spot => h('div.heat-spot', {
      style: {top: percent(spot.firstRange / ranges), height: percent((spot.lastRange - spot.firstRange + 1) / ranges)},
    }, h('span', {}, spot.operation === 'READ' ? 'hot reads' : 'hot writes')))),
    h('div.heat-times', {}, Array.from({length: TIME_LABELS}, (_, i) =>
      h('span', {}, clock(first + periods * step * i / (TIME_LABELS - 1))))),
    h('div.heat-legend', {}, reading, h('span.pushed', {}, '0'),
      h('span.heat-scale', {style: {background: `linear-gradient(to right, ${Array.from({length: 21}, (_, i) => colour(i / 20))})`}}),
      h('span', {}, `${compact(most / seconds)} a second`)));
}
