package io.bennu.engine.block;

/**
 * What a commit marks its versions with.
 *
 * @param backdated whether an earlier commit may have used a later timestamp
 */
public record Stamp(long timestamp, long commit, boolean backdated) {}
