/**
 * Settles tentative cells and gives space back. Start with {@link io.bennu.cluster.upkeep.Upkeep}.
 *
 * <p>A compaction changes a marker only if no other file has a cell in its place, which would show
 * again. A request that comes twice stores a cell once, and whoever replaces one flags it as a
 * copy.
 */
package io.bennu.cluster.upkeep;
