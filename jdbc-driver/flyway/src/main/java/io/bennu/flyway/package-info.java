/**
 * Bennu's plugin for Flyway. Start with {@link io.bennu.flyway.BennuDatabaseType}.
 *
 * <p>A run takes two connections: one for the migrations and their history, and one that holds the
 * {@link io.bennu.flyway.HistoryLock}. The schema of objects that have none is named {@code ""}.
 */
package io.bennu.flyway;
