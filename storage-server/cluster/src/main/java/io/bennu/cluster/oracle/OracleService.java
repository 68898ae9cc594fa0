package io.bennu.cluster.oracle;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.node.Handler;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the oracle while this server has its region. It loads at the first request. */
public final class OracleService implements Handler {
  private static final long LOADING_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final LongSupplier wallMillis;
  private final OracleTiming timing;

  /** Weak, as a request that comes after its region has closed leaves an empty one. */
  private final Map<Region, Opening> openings = Caffeine.newBuilder()
      .weakKeys()
      .executor(Runnable::run)
      .<Region, Opening>build()
      .asMap();

  private final class Opening {
    final ReentrantLock loading = new ReentrantLock();
    volatile @Nullable Arbiter arbiter;

    Arbiter arbiter(Region region) {
      Arbiter loaded = arbiter;
      if (loaded != null) {
        return loaded;
      }
      if (!loading.tryLock()) {
        throw new Again(LOADING_PAUSE_NANOS);
      }
      try {
        if (arbiter == null) {
          arbiter = new Arbiter(region, wallMillis, timing);
        }
        return arbiter;
      } catch (BennuException e) {
        throw e;
      } catch (RuntimeException e) {
        throw new RegionGone("The oracle cannot start: " + e.getMessage(), e);
      } finally {
        loading.unlock();
      }
    }
  }

  public OracleService(LongSupplier wallMillis, OracleTiming timing) {
    this.wallMillis = wallMillis;
    this.timing = timing;
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    if (!region.table().equals(Oracle.TABLE)) {
      throw SqlError.PROTOCOL_VIOLATION.with("The oracle does not run in " + region.table() + ".");
    }
    if (!region.range().equals(KeyRange.ALL)) {
      throw SqlError.CANNOT_CONNECT.with(
          "The HBase table " + Oracle.TABLE + " has been split. Merge its regions into one.");
    }
    try {
      openings
          .computeIfAbsent(region, unused -> new Opening())
          .arbiter(region)
          .answer(request, reply);
    } catch (Again again) {
      reply.putByte(Ask.AGAIN);
      reply.putCount((int) TimeUnit.NANOSECONDS.toMicros(again.pauseNanos));
    }
  }

  /** As last given to {@link Oracle#forget}. Empty unless this server runs the oracle. */
  public OptionalLong forgottenBelow() {
    return openings.values().stream()
        .flatMap(opening -> Stream.ofNullable(opening.arbiter))
        .mapToLong(Arbiter::forgottenBelow)
        .max();
  }

  /** Has flushes and compactions of the oracle's region drop forgotten records; else null. */
  public @Nullable Rewrite rewrite(Region region, String family) {
    Opening opening = openings.get(region);
    Arbiter arbiter = opening == null ? null : opening.arbiter;
    if (arbiter == null || !family.equals(SystemCells.RECORD_FAMILY)) {
      return null;
    }
    long forgottenBelow = arbiter.forgottenBelow();
    return new Rewrite() {
      @Override
      public List<Cell> row(List<Cell> cells) {
        return SystemCells.number(cells.get(0).row()) < forgottenBelow ? List.of() : cells;
      }

      @Override
      public void finish() {}
    };
  }

  @Override
  public void closed(Region region) {
    openings.remove(region);
  }
}
