package io.bennu.api.plan;

/**
 * How a join finds its pairs. Any strategy gives the right rows for any join, by falling back to
 * hashing.
 *
 * <p>One side's keys <em>narrow</em> the other: they are passed down through Filters, Projects,
 * group keys, Sorts, Concats and joins to the Scan that the key columns come from. There they
 * become gets or ranges if they continue the table's key after the parts that its key filter fixes
 * and are few enough, and else a test of each block and row.
 */
public enum JoinStrategy {
  /**
   * Holds the right in memory, and narrows the left unless the join keeps unmatched left rows. For
   * a small right. Keeps the order of the left, except for RIGHT and FULL.
   */
  HASH,
  /**
   * Reads both sides in the order of the keys, and holds few rows. A side that is a Scan under
   * Filters and Projects, whose key gives that order, is streamed whatever its direction says; any
   * other is sorted first. The result is in any order.
   */
  MERGE,
  /**
   * The left narrows the right, and keeps its order. For a small left, and not for RIGHT or FULL.
   * If the right is a Scan under Filters, Projects and such lookups, and the keys give gets or
   * ranges, the left is read in chunks that start small. Otherwise all of the left is held in
   * memory, and the right is read once, keeping only the rows that can match.
   */
  LOOKUP
}
