// Numbers and times as text. Times are in the browser's zone.

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

const COMPACT = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 2});

export const compact = n => COMPACT.format(n);

const UNITS = [[86_400_000, 'd'], [3_600_000, 'h'], [60_000, 'min'], [1000, 's']];

export function duration(millis) {
  const [size, unit] = UNITS.find(([each]) => millis >= each) ?? [1, 'ms'];
  const amount = millis / size;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

const END_OF_9999 = 253_402_214_400_000;

/** Such as 2031-03-09T14:00:00.000. Empty for a raw table's timestamp that is no such time. */
export function localTime(millis) {
  return millis < 0 || millis > END_OF_9999
    ? ''
    : new Date(millis - new Date(millis).getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

export const clock = millis => localTime(millis).slice(11, 19);

export const tableName = ({schema, name}) => (schema ? `${schema}.${name}` : name);
