/**
 * When rows and cells expire, for any store. Start with {@link io.bennu.exec.expiry.Lifetimes}.
 *
 * <p>Expiry is never written down: it follows from a version's timestamp and commit, and from the
 * TTLs that the table has had.
 */
package io.bennu.exec.expiry;
