/**
 * Holds a session to its user's grants, whatever store keeps the data. Start with
 * {@link io.bennu.api.guard.GuardedStore}.
 *
 * <p>Nothing that a client sends is trusted: each table, column and view in a plan or a write is
 * looked up again by its id. What a user has no grant on is reported like what does not exist.
 */
package io.bennu.api.guard;
