/**
 * Runs SQL against a store. Start with {@link io.bennu.jdbc.session.Session}, which hands each kind
 * of statement on:
 *
 * <ul>
 *   <li>Text becomes a plan through {@code Commands} and {@code PlanCache}.
 *   <li>{@code Queries} opens it, and {@code PlanRunner} splits it between the store and the
 *       driver, where {@code OverlaidScan}, {@code IndexFollower} and {@code DriverLookup} let it
 *       see uncommitted writes.
 *   <li>{@code Transactions} gives a write to {@code AtomicWrites}, which retries it.
 *       {@code DirectCommits} commits it in one call if it can, and else {@code Writer} buffers its
 *       rows.
 *   <li>{@code Definer} runs DDL, and {@code Controls} the statements about the session itself.
 * </ul>
 *
 * <p>Values here are canonical and failures are {@link io.bennu.api.error.BennuException}s; the
 * {@code java.sql} types belong to the package above.
 */
package io.bennu.jdbc.session;
