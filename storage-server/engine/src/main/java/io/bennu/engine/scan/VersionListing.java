package io.bennu.engine.scan;

import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.expiry.KeptVersions;
import io.bennu.exec.expiry.Ttl;
import java.util.function.Supplier;

/**
 * Which versions of one table's rows a scan lists: those that began by {@code last} and ended after
 * {@code first}.
 *
 * @param schema the table's newest
 * @param keptOnly whether to leave out what retention has let go. If not, {@code first} must lie
 *     past the table's horizon.
 * @param restoredAt when all of its rows came back, or -1
 * @param truncatedAt when all of its rows ended, or {@link Ttl#NEVER}
 */
public record VersionListing(
    TableSchema schema,
    Tablets tablets,
    Visibility seen,
    long first,
    long last,
    boolean keptOnly,
    long restoredAt,
    long truncatedAt,
    Supplier<KeptVersions> retention) {}
