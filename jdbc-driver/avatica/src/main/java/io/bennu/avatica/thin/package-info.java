/**
 * The thin driver, {@code jdbc:bennu:avatica:}: the main driver's JDBC classes over a session in a
 * server. Start with {@link io.bennu.avatica.thin.ThinBackend}.
 *
 * <p>Avatica's messages have no room for nanoseconds, keys, savepoints or a cancel, so it posts
 * {@link io.bennu.avatica.thin.Call messages of its own} to the same port. Nothing here needs the
 * planner, Avatica or Protocol Buffers.
 */
package io.bennu.avatica.thin;
