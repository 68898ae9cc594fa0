// A row's history: a lane for each cell, and a step for each moment at which something changed.
// Steps are equally wide, since commits a millisecond apart must be told apart as well.

import {empty, h, showDialog, value} from './dom.js';
import {duration, localTime} from './format.js';

const CHARS_IN_BAR = 100;

/** `choose` gets the time of a step that is clicked. */
export function timeline({events, ends, more}, choose) {
  const times = [...new Set([...events.map(event => event.time), ...ends])].sort((a, b) => a - b);
  if (times.length === 0) {
    return empty('No history', 'The table keeps no version of a cell under this key.');
  }
  const columns = new Map(times.map((time, index) => [time, index + 2]));
  const lanes = [...Map.groupBy(events, event => JSON.stringify([event.family, event.column])).values()];
  const chart = h('div.timeline', {style: {gridTemplateColumns: `var(--lane) repeat(${times.length}, minmax(8.5rem, 1fr))`}},
    h('div.lane-name', {style: {gridArea: '1 / 1'}}),
    times.map((time, index) => moment(time, times[index - 1], index + 2, choose)),
    ends.map(time => h('div.ended', {style: {gridArea: `2 / ${columns.get(time)} / ${lanes.length + 2}`}}, 'deleted or expired')),
    lanes.map((versions, index) => lane(versions, index + 2, ends, time => columns.get(time) ?? times.length + 2)));
  requestAnimationFrame(() => chart.scrollTo(chart.scrollWidth, 0));
  return [more && h('p.notice', {}, 'Only the newest versions are shown. TABLE(CELLS(…)) lists them all.'), chart];
}

/** Marks the step whose values a read as of this time sees. */
export function markMoment(container, asOf) {
  const moments = [...container.querySelectorAll('.moment')];
  const seen = moments.findLast(step => asOf === null || Number(step.value) <= asOf);
  moments.forEach(step => step.setAttribute('aria-pressed', step === seen));
}

function moment(time, previous, column, choose) {
  const [day, clock] = localTime(time).split('T');
  const sameDay = previous !== undefined && localTime(previous).startsWith(day);
  return h('button.moment', {
    value: time,
    title: 'Show the table as of this time',
    style: {gridArea: `1 / ${column}`},
    onclick: () => choose(time),
  }, h('strong', {}, clock ?? `${time}`), h('small', {}, sameDay ? `+ ${duration(time - previous)}` : day));
}

/** Of several versions in one millisecond, a read sees the last. The others are in its dialog. */
function lane(versions, row, ends, columnOf) {
  const {family, column} = versions[0];
  const moments = [...Map.groupBy(versions, version => version.time)];
  return [
    h('div.lane-name', {style: {gridArea: `${row} / 1`}, title: column},
      family !== '0' && family !== '' && h('span.note', {}, `${family}.`), h('bdi', {}, column)),
    moments.map(([time, written], index) => {
      const until = Math.min(moments[index + 1]?.[0] ?? Infinity, ends.find(end => end >= time) ?? Infinity);
      const text = written.at(-1).value;
      return h(`button.version${text === null ? '.cleared' : ''}${until === time ? '.fleeting' : ''}`, {
        style: {gridArea: `${row} / ${columnOf(time)} / auto / ${columnOf(until)}`},
        onclick: () => showDialog(column, written.map(version => h('pre', {}, value(version.value)))),
      }, h('span', {}, value(text?.slice(0, CHARS_IN_BAR) ?? null), written.length > 1 && h('small', {}, ` last of ${written.length}`)));
    }),
  ];
}
