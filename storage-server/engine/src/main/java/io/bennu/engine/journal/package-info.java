/**
 * Keeps each table's changed keys in commit order, for as long as its HISTORY. Start with
 * {@link io.bennu.engine.journal.Journal}.
 *
 * <p>An entry's <em>position</em> is its commit's number plus the count of the commit's entries
 * before it. The next commit takes a number above those, so positions ascend over all tables.
 */
package io.bennu.engine.journal;
