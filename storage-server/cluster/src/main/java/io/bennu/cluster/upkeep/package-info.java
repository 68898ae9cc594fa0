/**
 * Settles tentative cells and gives space back. Start with {@link io.bennu.cluster.upkeep.Upkeep}.
 *
 * <p>A compaction changes a marker only if no other file has a cell in its place, which would show
 * again. Writes never store a cell twice, and the sweep flags those that it stores as copies.
 */
package io.bennu.cluster.upkeep;
