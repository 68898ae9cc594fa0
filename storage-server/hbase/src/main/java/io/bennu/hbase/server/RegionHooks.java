package io.bennu.hbase.server;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.cluster.base.RegionGone;
import io.bennu.hbase.link.Envelope;
import io.bennu.hbase.link.Tables;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * One region's coprocessor, which observes only Bennu's own tables. HBase stops the server if a
 * hook throws anything but an {@link IOException}, so none does.
 */
public final class RegionHooks implements RegionCoprocessor, RegionObserver {
  private static final System.Logger LOG = System.getLogger(RegionHooks.class.getName());

  static {
    // No other class of Bennu's has run in this server yet.
    Crowding.fit(MemoryBudget.PROCESS, Runtime.getRuntime().maxMemory());
  }

  private Optional<RegionObserver> observer = Optional.empty();

  /** Null while the region replays its log and once it is closing: then flushes call nobody. */
  private volatile @Nullable OpenRegion open;

  @Override
  @SuppressWarnings("rawtypes") // As in HBase's interface.
  public void start(CoprocessorEnvironment environment) {
    if (environment instanceof RegionCoprocessorEnvironment region
        && Tables.isBennus(region.getRegion().getTableDescriptor())) {
      observer = Optional.of(this);
    }
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return observer;
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    RegionCoprocessorEnvironment environment = context.getEnvironment();
    try {
      if (environment.getRegionInfo().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID) {
        open = new OpenRegion(environment);
      }
    } catch (RuntimeException | Error e) {
      warn("Cannot serve", context, e);
    }
  }

  @Override
  public void preClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean aborting) {
    OpenRegion closing = open;
    open = null;
    try {
      if (closing != null) {
        closing.close();
      }
    } catch (RuntimeException | Error e) {
      warn("Cannot release", context, e);
    }
  }

  @Override
  public void preGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    OpenRegion region = open;
    if (region != null && region.isLastObserver() && answer(context, get, result)) {
      context.bypass();
    }
  }

  /** Coprocessors that are listed after Bennu's have now had their say, and not refused. */
  @Override
  public void postGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    answer(context, get, result);
  }

  private boolean answer(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    if (get.getAttribute(Envelope.REQUEST) == null && get.getAttribute(Envelope.COMPACT) == null) {
      return false;
    }
    try {
      OpenRegion region = open;
      if (region == null) {
        throw new NotServingRegionException(name(context));
      }
      Cell reply = region.answer(get).toCell();
      result.clear();
      result.add(reply);
      return true;
    } catch (RegionGone e) {
      throw new NotServingRegionException(e.getMessage());
    } catch (RuntimeException | Error e) {
      warn("A request failed in", context, e);
      throw new DoNotRetryIOException(e.toString());
    }
  }

  /** Every kind of write by a client passes here. The replay of a log does not. */
  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    for (int i = 0; i < batch.size(); i++) {
      if (!HBaseRegion.isOwn(batch.getOperation(i))) {
        throw onlyThroughBennu(context);
      }
    }
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    throw onlyThroughBennu(context);
  }

  private static IOException onlyThroughBennu(
      ObserverContext<RegionCoprocessorEnvironment> context) {
    return new DoNotRetryIOException("The table "
        + context.getEnvironment().getRegionInfo().getTable()
        + " belongs to a Bennu database. Write to it through Bennu's driver.");
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner cells,
      FlushLifeCycleTracker tracker) {
    OpenRegion region = open;
    return region == null ? cells : region.rewrites().flush(store, cells);
  }

  @Override
  public InternalScanner preCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner cells,
      ScanType type,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    OpenRegion region = open;
    return region == null
        ? cells
        : region.rewrites().compaction(store, cells, request.isAllFiles());
  }

  private static void warn(
      String problem, ObserverContext<RegionCoprocessorEnvironment> context, Throwable cause) {
    LOG.log(System.Logger.Level.WARNING, problem + " region " + name(context), cause);
  }

  private static String name(ObserverContext<RegionCoprocessorEnvironment> context) {
    return context.getEnvironment().getRegionInfo().getRegionNameAsString();
  }
}
