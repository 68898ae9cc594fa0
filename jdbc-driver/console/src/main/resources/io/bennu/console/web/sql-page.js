// Runs what is in the editor.

import {call} from './api.js';
import {byId, closeDialog, empty, failure, fill, h, showDialog} from './dom.js';
import {clearFailure, editor, erase, markFailure, propose, textToRun} from './editor.js';
import {count, duration} from './format.js';
import {results} from './results.js';
import {refreshTables} from './sidebar.js';

const TICK = 250;
const TICKS_PER_PING = 240;

let running = false;
let cancelling = false;

export function focusEditor() {
  editor.resize();
  editor.focus();
}

/** The session may be new, or older than the page. */
export async function showTransaction() {
  const outcome = await call('sql', {sql: ''}).catch(() => ({}));
  byId('transaction').hidden = !outcome.inTransaction;
}

/** Shows SQL in the editor, and does not run it. */
export function openInEditor(sql) {
  location.hash = '';
  propose(sql);
}

function setRunning(on) {
  running = on;
  cancelling = false;
  editor.setReadOnly(on);
  byId('run').disabled = on;
  byId('explain').disabled = on;
  byId('recent').disabled = on;
  byId('cancel').hidden = !on;
  byId('outcome').ariaBusy = on ? 'true' : null;
  fill(byId('status'));
}

/** A cancel is sent until it works, as one may overtake its statement. A ping keeps the session. */
function watch() {
  let ticks = 0;
  return setInterval(() => {
    fill(byId('status'), cancelling ? 'Cancelling…' : `Running for ${duration(++ticks * TICK)}`);
    if (cancelling || ticks % TICKS_PER_PING === 0) {
      call(cancelling ? 'cancel' : 'ping').catch(() => {});
    }
  }, TICK);
}

async function run(explain) {
  const {text, offset} = textToRun();
  if (running || text.trim() === '') {
    return;
  }
  clearFailure();
  setRunning(true);
  const watching = watch();
  const outcome = await call('sql', {sql: text, explain}).catch(error => ({error, results: [], done: 0}));
  clearInterval(watching);
  setRunning(false);
  const masked = outcome.masked !== undefined;
  if (masked) {
    erase(offset, text.length, outcome.masked);
  } else if (outcome.failedAt) {
    markFailure(offset + outcome.failedAt.start, offset + outcome.failedAt.end);
  }
  show(outcome, masked ? null : text, explain);
}

/** The text is null if it may not be kept. */
function show(outcome, text, explain) {
  const {error, done, inTransaction} = outcome;
  if (inTransaction !== undefined) {
    byId('transaction').hidden = !inTransaction;
  }
  fill(byId('status'), (done > 1 || (done > 0 && error)) && `${count(done, 'statement')} done`);
  fill(byId('outcome'), error && failure(error), done > 0 && results(outcome.results, text, explain));
  // It may have changed the catalog, or ended the session.
  if (error || done > outcome.results.filter(result => result.grid).length) {
    refreshTables();
  }
}

async function showRecent() {
  const choice = script => h('button.script', {
    onclick: () => {
      closeDialog();
      propose(script);
    },
  }, script);
  showDialog('History', await call('recent').then(
    scripts => (scripts.length > 0 ? scripts.map(choice)
      : empty('Nothing yet', 'What you run is listed here until you log out, unless it holds a password.')),
    failure));
}

byId('run').onclick = () => run(false);
byId('explain').onclick = () => run(true);
byId('cancel').onclick = () => {
  cancelling = true;
};
byId('recent').onclick = showRecent;
editor.commands.addCommand({name: 'run', bindKey: {win: 'Ctrl-Enter', mac: 'Command-Enter|Ctrl-Enter'}, exec: () => run(false)});
fill(byId('outcome'), empty('Results appear here', 'Run a statement, or choose a table to see its rows, history and heat map.'));
