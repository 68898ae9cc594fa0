// The server's calls. The token is useless without the cookie, which no script can read. It is kept
// in localStorage because all tabs share that cookie.

const TOKEN = 'bennu-token';

let token = '';
let onEnded = () => {};

/** Resolves to the reply, or fails with an error that may have a `sqlState`. */
async function post(name, body, signal) {
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: {'Content-Type': 'application/json', 'X-Bennu-Token': token},
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Error('The server does not answer. It may have stopped, or the network may be down.');
  });
  if (!response.headers.get('Content-Type')?.startsWith('application/json')) {
    throw new Error(await response.text());
  }
  const reply = await response.json();
  if (!response.ok) {
    throw Object.assign(new Error(), reply.error, {status: response.status});
  }
  return reply;
}

export async function call(name, body = {}, signal = undefined) {
  try {
    return await post(name, body, signal);
  } catch (error) {
    if (error.status === 401) {
      onEnded(error);
    }
    throw error;
  }
}

export function whenSessionEnds(listener) {
  onEnded = listener;
}

/** Resolves to the session. */
export async function logIn(credentials) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const session = await post('login', {...credentials, zone});
  token = session.token;
  if (!(await post('start', {})).session) {
    throw new Error('The browser has dropped the session’s cookie. Allow cookies for this site.');
  }
  localStorage.setItem(TOKEN, token);
  return session;
}

/** Resolves to this browser's session, or to a new one if there are no users, or else to null. */
export async function resume() {
  token = localStorage.getItem(TOKEN) ?? '';
  const {loginNeeded, session} = await post('start', {});
  return session ?? (loginNeeded ? null : logIn({}));
}

export async function logOut() {
  await call('logout');
  localStorage.removeItem(TOKEN);
}
