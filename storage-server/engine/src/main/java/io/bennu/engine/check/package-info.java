/**
 * Looks for damage in a running database. Start with {@link io.bennu.engine.check.Checker}.
 *
 * <p>Checksums and structure are verified on an image of the disk, past every cache. Indexes and
 * constraints are verified on a snapshot of each table, with what is only in memory. A check
 * changes nothing, goes on after a finding, and holds no more of a table in memory than one
 * tablet's list of groups and the ids of the blobs.
 */
package io.bennu.engine.check;
