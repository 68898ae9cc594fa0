/**
 * Serves a Database over TCP. Start with {@link io.bennu.rpc.StorageServer}.
 *
 * <p>Every connection has an event loop of its own, and a request runs on the thread that read it.
 * So a call costs no hand-off, and one that blocks holds up no other session. While it blocks, a
 * watchdog looks out for the client's death, and a cancel arrives on a second connection.
 */
package io.bennu.rpc;
