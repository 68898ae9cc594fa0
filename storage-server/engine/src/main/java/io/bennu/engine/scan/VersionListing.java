package io.bennu.engine.scan;

import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.expiry.Ttl;

/**
 * Which versions of one table's rows a scan lists: those that began by {@code last} and ended after
 * {@code first}.
 *
 * @param now no earlier than any compaction that made the tablets
 * @param keptOnly whether to leave out what retention has let go. If not, {@code first} must lie
 *     past the table's horizon.
 * @param restoredAt when all of its rows came back, or -1
 * @param truncatedAt when all of its rows ended, or {@link Ttl#NEVER}
 * @param lastCommit the last one before they ended
 */
public record VersionListing(
    Definition definition,
    Tablets tablets,
    long now,
    Visibility seen,
    long first,
    long last,
    boolean keptOnly,
    long restoredAt,
    long truncatedAt,
    long lastCommit) {}
