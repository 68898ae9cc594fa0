// A chart of a result, by Chart.js, which draws all text on its canvas.

import {empty, h} from './dom.js';

const COLOURS = ['#2f7ed8', '#f08c1a', '#1fa187', '#d64f6f', '#8463d6', '#8a9a2b', '#3fb4cf', '#a9744f'];
const MOST_BARS = 60;
const LABEL_CHARS = 40;

/** Only one is ever shown, and the library holds on to each until it is destroyed. */
let chart;

const label = text => (text === null ? 'NULL' : text.length > LABEL_CHARS ? `${text.slice(0, LABEL_CHARS)}…` : text);

/** NaN and infinities leave a gap, as NULL does. */
const finite = number => (Number.isFinite(number) ? number : null);

const number = text => (text === null ? null : finite(Number(text)));

const time = text => (text === null ? null : finite(Date.parse(text.length === 10 ? text : `${text.replace(' ', 'T')}Z`)));

const DAY = 86_400_000;
const TIME_STEPS = [1, 10, 100, 1000, 10_000, 60_000, 600_000, 3_600_000, DAY / 4, DAY];
const MOST_TIME_TICKS = 12;

/** Ticks at round times. It counts in UTC, which has no gaps: a stored date has no zone. */
const TIME_AXIS = {
  afterBuildTicks(axis) {
    const least = (axis.max - axis.min) / MOST_TIME_TICKS;
    const step = TIME_STEPS.find(each => each >= least) ?? Math.ceil(least / DAY) * DAY;
    axis.ticks = [];
    for (let value = Math.ceil(axis.min / step) * step; value <= axis.max; value += step) {
      axis.ticks.push({value});
    }
  },
  ticks: {
    maxRotation: 0,
    autoSkipPadding: 24,
    callback: millis => new Date(millis).toISOString().replace(/(\.000)?Z/, '').replace(/T00:00:00$/, '').split('T'),
  },
};

export function plot({columns, rows}) {
  const numeric = columns.flatMap((column, index) => (column.kind === 'number' ? [index] : []));
  if (numeric.length === 0 || rows.length === 0) {
    return empty('Nothing to chart', 'A chart needs some rows, and a column of numbers.');
  }
  const firstX = Math.max(0, columns.findIndex(column => column.kind !== 'number'));
  const series = numeric.length > 1 ? numeric.filter(index => index !== firstX) : numeric;
  const firstType = columns[firstX].kind === 'time' || rows.length > MOST_BARS ? 'Line' : 'Bar';
  const type = h('select', {}, ['Bar', 'Line', 'Scatter'].map(name => h('option', {selected: name === firstType}, name)));
  const x = h('select', {}, columns.map((column, index) => h('option', {selected: index === firstX}, column.name)));
  const boxes = new Map(numeric.map(index =>
    [index, h('input', {type: 'checkbox', checked: series.slice(0, COLOURS.length).includes(index)})]));
  const canvas = h('canvas', {role: 'img', 'aria-label': 'Chart of the results'});
  function draw() {
    chart?.destroy();
    const chosen = numeric.filter(index => boxes.get(index).checked);
    chart = new Chart(canvas, configuration(type.value.toLowerCase(), columns, rows, x.selectedIndex, chosen));
  }
  const view = [
    h('div.toolbar', {onchange: draw}, h('label', {}, 'Type', type), h('label', {}, 'Across', x),
      numeric.map(index => h('label', {}, boxes.get(index), label(columns[index].name)))),
    h('div.plot', {}, canvas),
  ];
  draw();
  return view;
}

function configuration(type, columns, rows, x, series) {
  const place = type === 'bar' ? null : {number, time}[columns[x].kind];
  const scaled = Boolean(place) && rows.every(row => row[x] === null || place(row[x]) !== null);
  const points = scaled
    ? rows.filter(row => row[x] !== null).sort((a, b) => place(a[x]) - place(b[x]))
    : rows;
  const style = getComputedStyle(document.body);
  Chart.defaults.color = style.getPropertyValue('--faint');
  Chart.defaults.borderColor = style.getPropertyValue('--line');
  Chart.defaults.font.family = style.fontFamily;
  return {
    type: type === 'bar' ? 'bar' : 'line',
    data: {
      labels: scaled ? undefined : points.map(row => label(row[x])),
      datasets: series.map((column, index) => ({
        label: label(columns[column].name),
        data: points.map(row => (scaled ? {x: place(row[x]), y: number(row[column])} : number(row[column]))),
        backgroundColor: COLOURS[index % COLOURS.length],
        borderColor: COLOURS[index % COLOURS.length],
        borderWidth: type === 'line' ? 1.5 : 0,
        borderRadius: 3,
        maxBarThickness: 56,
        showLine: type === 'line',
        pointRadius: type === 'line' && points.length > MOST_BARS ? 0 : 2.5,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: {mode: 'index', intersect: false},
      scales: {
        x: {
          type: scaled ? 'linear' : 'category',
          bounds: 'data',
          grid: {display: false},
          ticks: {maxRotation: scaled ? 0 : 45, autoSkipPadding: 24},
          ...(scaled && place === time ? TIME_AXIS : {}),
        },
      },
      plugins: {
        legend: {position: 'bottom', labels: {boxWidth: 10, boxHeight: 10}},
        tooltip: {
          callbacks: {
            title: ([item]) => label(points[item.dataIndex][x]),
            label: item => `${item.dataset.label}: ${label(points[item.dataIndex][series[item.datasetIndex]])}`,
          },
        },
      },
    },
  };
}
