package io.bennu.cluster.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.node.Handler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers a {@link RowRequest} as far as one region can. No request depends on an earlier one, so a
 * scan goes on wherever its next key lies by then.
 *
 * <pre>
 * reply  the number of rows (4), the rows as {@link FetchedRows},
 *        the bound up to which it has read, the bytes read (8), the region's bytes (8) or 0 for a state
 * </pre>
 */
public final class RegionRows implements Handler {
  private final Decisions decisions;
  private final RegionHorizons horizons;
  private final DeepRows deepRows = new DeepRows();
  private final Cache<Region, Shelf> shelves =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  public RegionRows(Decisions decisions, RegionHorizons horizons) {
    this.horizons = horizons;
    this.decisions = decisions;
  }

  @Override
  public void answer(Region region, ByteReader body, ByteWriter reply) {
    RowRequest request = RowRequest.read(body);
    try (RegionRead read = read(region, request, request.ranges(), null, false)) {
      int countAt = reply.reserve(Integer.BYTES);
      int count = read.next(request.maxRows(), reply);
      Bytes.setInt(reply.array(), countAt, count);
      RowRequest.putKey(read.reached(), reply);
      reply.putLong(read.bytesRead());
      reply.putLong(request.state() == null ? region.byteSize() : 0);
    }
  }

  RegionRead read(
      Region region,
      RowRequest request,
      List<KeyRange> ranges,
      RangeWalk.@Nullable Skips skips,
      boolean seesLater) {
    return new RegionRead(region, request, ranges, skips, seesLater, decisions, horizons, deepRows);
  }

  void requireKept(Region region, RowRequest request) {
    horizons.require(region, request.since().snapshot(), request.since().needs());
  }

  Shelf shelf(Region region) {
    return shelves.get(region, unused -> new Shelf());
  }

  /** Must be told once a transaction may have stored these rows, and before it hears so. */
  public void written(Region region, List<Key> keys) {
    Shelf shelf = shelves.getIfPresent(region);
    if (shelf != null) {
      shelf.written(keys);
    }
  }

  @Override
  public void closed(Region region) {
    Shelf shelf = shelves.asMap().remove(region);
    if (shelf != null) {
      shelf.clear();
    }
  }

  @Override
  public void close() {
    shelves.asMap().keySet().forEach(this::closed);
  }
}
