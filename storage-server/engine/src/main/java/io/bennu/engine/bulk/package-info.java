/**
 * Commits that are too large for memory. Their writes are sorted by key on disk, judged a range of
 * keys at a time, and applied to forks of their tables, which one batch then attaches, or stored in
 * a cluster as one transaction. Start with {@link io.bennu.engine.bulk.BulkCommit}.
 */
package io.bennu.engine.bulk;
