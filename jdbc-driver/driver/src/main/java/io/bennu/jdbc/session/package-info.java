/**
 * Runs SQL against a store: plan caching, transactions, retries and cancelling. Start with
 * {@link io.bennu.jdbc.session.Session}.
 *
 * <p>Values here are canonical and failures are {@link io.bennu.api.error.BennuException}s; the
 * {@code java.sql} types belong to the package above.
 */
package io.bennu.jdbc.session;
