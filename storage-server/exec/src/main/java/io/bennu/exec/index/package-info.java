/**
 * The entries that an index has for its table's rows, and how a commit changes them, whatever the
 * store keeps its rows in. Start with {@link io.bennu.exec.index.EntryChanges}.
 *
 * <p>An index has exactly one entry for each row that passes its filter, worked out from the row's
 * newest state.
 */
package io.bennu.exec.index;
