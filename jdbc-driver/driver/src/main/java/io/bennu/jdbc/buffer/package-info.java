/**
 * A transaction's uncommitted writes, and reads that see them. Start with
 * {@link io.bennu.jdbc.buffer.WriteBuffer}.
 *
 * <p>Rows are appended in columns, ready to commit. A table's rows are indexed by key only once
 * something reads that table, and {@code OwnEntries} makes their entries only once something reads
 * one of its indexes. One thread at a time.
 */
package io.bennu.jdbc.buffer;
