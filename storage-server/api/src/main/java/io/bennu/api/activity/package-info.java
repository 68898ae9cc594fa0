/**
 * What a database's sessions are doing, who may see that, and how it is stopped. Start with
 * {@link io.bennu.api.activity.Activity}, by which a driver tells its store what its calls are for,
 * and {@link io.bennu.api.activity.Sessions}, where a store keeps what it was told.
 *
 * <p>A statement writes only its own session's fields, and as a rule takes no lock. Those who look
 * read them without a lock, so a figure may be a moment old.
 */
package io.bennu.api.activity;
