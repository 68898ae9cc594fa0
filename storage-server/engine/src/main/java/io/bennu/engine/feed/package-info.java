/**
 * Reads a table's changes. Start with {@link io.bennu.engine.feed.Feed}.
 *
 * <p>The table's journal says which keys each commit wrote. The row before and after comes from the
 * table's own versions, so {@link io.bennu.engine.feed.JournalUpkeep} gives entries up before a
 * compaction drops any version that they need. A cluster has no journal, and finds the keys by
 * their versions ({@link io.bennu.engine.feed.SharedSource}).
 */
package io.bennu.engine.feed;
