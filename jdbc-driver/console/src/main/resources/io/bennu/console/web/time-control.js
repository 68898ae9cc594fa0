// Chooses the time that a table is read as of: by a slider, or exactly.

import {h} from './dom.js';
import {localTime} from './format.js';

const REACHES = new Map([['5 minutes', 300_000], ['1 hour', 3_600_000], ['1 day', 86_400_000], ['30 days', 2_592_000_000]]);
const STEPS = 1000;

/** Its value is in epoch milliseconds, or null for the present. */
export function timeControl(onChange) {
  let value = null;
  /** How far the server's clock is ahead of the browser's. */
  let skew = 0;
  const exact = h('input.as-of', {type: 'datetime-local', step: '0.001', 'aria-label': 'As of'});
  const slider = h('input', {type: 'range', min: 0, max: STEPS, value: STEPS, 'aria-label': 'Time'});
  const reach = h('select', {'aria-label': 'How far the slider reaches'},
    [...REACHES].map(([name, millis]) => h('option', {value: millis}, `Last ${name}`)));
  const now = h('button', {onclick: () => set(null)}, 'Now');
  const element = h('div.toolbar.ruled.time-control', {}, h('span.caption', {}, 'As of'), exact, slider, reach, now);

  const sliderTime = () => (slider.valueAsNumber === STEPS
    ? null
    : Math.round(Date.now() + skew - reach.value * (1 - slider.value / STEPS)));

  function showExact(millis) {
    exact.value = localTime(millis ?? Date.now() + skew);
  }

  function placeSlider() {
    slider.value = value === null ? STEPS : STEPS * (1 - (Date.now() + skew - value) / reach.value);
  }

  function choose(millis) {
    value = millis;
    element.classList.toggle('past', value !== null);
    placeSlider();
    onChange();
  }

  function set(millis) {
    showExact(millis);
    choose(millis);
  }

  slider.oninput = () => showExact(sliderTime());
  slider.onchange = () => set(sliderTime());
  reach.onchange = placeSlider;
  // A field that is being typed in must not be written to.
  exact.onchange = () => choose(exact.value === '' ? null : new Date(exact.value).getTime());
  return {
    element,
    set,
    value: () => value,
    setClock(serverMillis) {
      skew = serverMillis - Date.now();
      if (value === null && document.activeElement !== exact) {
        showExact(null);
      }
    },
  };
}
