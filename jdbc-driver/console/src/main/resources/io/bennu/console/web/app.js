// Logs in, and shows the page that the address names.

import {logIn, logOut, resume, whenSessionEnds} from './api.js';
import {byId, closeDialog, failure, fill, load, showDialog} from './dom.js';
import {allSpots} from './hot-spots.js';
import {currentPlace} from './places.js';
import {markTable, refreshTables} from './sidebar.js';
import {focusEditor, showTransaction} from './sql-page.js';
import {tablePage} from './table-page.js';

/** The session that what is on the page belongs to. */
let owner = null;
let shown = new AbortController();
let entering = false;

function showPage() {
  const place = currentPlace();
  const isSql = place.page === 'sql';
  shown.abort();
  shown = new AbortController();
  byId('app').classList.remove('browsing');
  byId('sql-page').hidden = !isSql;
  byId('page').hidden = isSql;
  byId('to-sql').ariaCurrent = isSql ? 'page' : null;
  byId('to-spots').ariaCurrent = place.page === 'spots' ? 'page' : null;
  markTable(place);
  fill(byId('page'));
  if (isSql) {
    focusEditor();
  } else {
    load(byId('page'), signal => (place.page === 'spots' ? allSpots(signal) : tablePage(place, signal)), shown.signal);
  }
}

function showApp(session) {
  if (owner !== null && (owner.user !== session.user || owner.tenant !== session.tenant)) {
    location.reload();
    return;
  }
  owner = session;
  fill(byId('user'), session.user || 'No users yet', session.tenant && ` · ${session.tenant}`);
  byId('logout').hidden = !session.user;
  byId('login').hidden = true;
  byId('app').hidden = false;
  refreshTables();
  showTransaction();
  showPage();
}

function showLogin(message) {
  shown.abort();
  closeDialog();
  byId('app').hidden = true;
  byId('login').hidden = false;
  fill(byId('login-message'), message);
  byId('login').elements.user.focus();
}

/** Several calls may learn at once that the session has ended. */
async function enter(message) {
  if (entering) {
    return;
  }
  entering = true;
  try {
    const session = await resume();
    if (session) {
      showApp(session);
    } else {
      showLogin(message);
    }
  } catch (error) {
    showLogin(error.message);
  }
  entering = false;
}

byId('login').onsubmit = async event => {
  event.preventDefault();
  const form = event.target;
  const credentials = Object.fromEntries(new FormData(form));
  const button = form.querySelector('button');
  form.elements.password.value = '';
  button.disabled = true;
  fill(byId('login-message'));
  try {
    showApp(await logIn(credentials));
  } catch (error) {
    fill(byId('login-message'), error.message);
    form.elements.password.focus();
  }
  button.disabled = false;
};

byId('logout').onclick = () => logOut().then(
  () => location.replace(location.pathname),
  error => error.status === 401 || showDialog('Not logged out', failure(error)));
byId('show-tables').onclick = () => byId('app').classList.toggle('browsing');
byId('dialog-close').onclick = closeDialog;
addEventListener('hashchange', () => byId('app').hidden || showPage());
// Another tab has logged in or out.
addEventListener('storage', () => enter(''));
whenSessionEnds(() => enter('Your session has ended. Log in again.'));
enter('');
