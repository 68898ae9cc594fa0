package io.bennu.engine.block;

/**
 * What a commit marks its versions with.
 *
 * @param backdated whether an earlier commit may have used a later timestamp
 * @param ofEntries whether it is for an index, where the later commit wins whatever the timestamps
 */
public record Stamp(long timestamp, long commit, boolean backdated, boolean ofEntries) {
  public Stamp(long timestamp, long commit, boolean backdated) {
    this(timestamp, commit, backdated, false);
  }
}
