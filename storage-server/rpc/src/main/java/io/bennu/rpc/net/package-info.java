/**
 * Where a server listens, and how both ends use TLS. Start with {@link io.bennu.rpc.net.Endpoint}.
 * All ports and both drivers share it, so it needs nothing but the JDK.
 */
package io.bennu.rpc.net;
