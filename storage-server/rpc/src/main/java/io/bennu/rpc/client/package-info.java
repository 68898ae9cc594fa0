/**
 * A Store that lives in a server. Start with {@link io.bennu.rpc.client.RemoteStoreProvider}.
 *
 * <p>All I/O blocks the caller's own thread, on a plain socket, so a call costs no hand-off and an
 * interrupt breaks nothing. Nothing here needs Netty, and no request is ever sent twice.
 */
package io.bennu.rpc.client;
