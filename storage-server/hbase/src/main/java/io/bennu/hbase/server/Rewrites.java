package io.bennu.hbase.server;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Rewrite;
import io.bennu.hbase.link.Shared;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegion.FlushResult;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.jspecify.annotations.Nullable;

/** Passes a region's flushes and compactions through a {@link Rewrite}. */
final class Rewrites {
  private static final int WAIT_MILLIS = 500;
  private static final int COMPACTION_TRIES = 3;

  interface Source {
    @Nullable
    Rewrite rewrite(String family, Rewrite.Scope scope);
  }

  private final HRegion region;
  private final Source source;

  /**
   * The families whose last flush failed. HBase tries a flush ten times and then stops the server,
   * so the next try leaves the cells as they are.
   */
  private final Set<String> failedFlushes = ConcurrentHashMap.newKeySet();

  private final Cache<String, CompletableFuture<@Nullable Void>> requested = Caffeine.newBuilder()
      .expireAfterAccess(Duration.ofMinutes(5))
      .maximumSize(100)
      .executor(Runnable::run)
      .build();

  private final Semaphore turn = new Semaphore(1);

  Rewrites(HRegion region, Source source) {
    this.region = region;
    this.source = source;
  }

  InternalScanner flush(Store store, InternalScanner cells) {
    String family = store.getColumnFamilyName();
    return failedFlushes.remove(family)
        ? cells
        : new RewrittenCells(
            cells,
            family,
            () -> source.rewrite(family, Rewrite.Scope.FLUSH),
            () -> failedFlushes.add(family));
  }

  InternalScanner compaction(Store store, InternalScanner cells, boolean allFiles) {
    Rewrite.Scope scope = allFiles ? Rewrite.Scope.ALL_FILES : Rewrite.Scope.SOME_FILES;
    String family = store.getColumnFamilyName();
    return new RewrittenCells(cells, family, () -> source.rewrite(family, scope), () -> {});
  }

  /** Starts to compact all of a family unless that id has, and says whether it soon ends. */
  boolean compactAll(byte[] family, String id) throws IOException {
    HStore store = region.getStore(family);
    if (store == null) {
      return true;
    }
    if (!region.getTableDescriptor().isCompactionEnabled()) {
      throw new DoNotRetryIOException("Compactions are turned off for the table.");
    }
    try {
      var done = requested.getIfPresent(id);
      if (done == null) {
        // One at a time, so that requests cannot use up the server's threads.
        if (!turn.tryAcquire(WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
          return false;
        }
        done = CompletableFuture.runAsync(() -> compactAll(store), Shared.BACKGROUND);
        requested.put(id, done);
      }
      done.get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RegionGone("The server is stopping.", e);
    } catch (ExecutionException e) {
      requested.invalidate(id);
      if (region.isAvailable()) {
        throw new DoNotRetryIOException("It did not compact. " + e.getMessage(), e);
      }
      throw new RegionGone("The region has closed.", e);
    }
  }

  /** HBase does less than it is asked while another flush or compaction runs, so this checks. */
  private void compactAll(HStore store) {
    try {
      while (region.flush(true).getResult() == FlushResult.Result.CANNOT_FLUSH) {
        pause();
      }
      Set<Path> files = files(store);
      for (int tries = 0; !Collections.disjoint(files, files(store)); tries++) {
        if (tries == COMPACTION_TRIES) {
          throw new IOException("The region server's log tells why.");
        }
        while (region.getCompactionState() != CompactionState.NONE) {
          pause();
        }
        compact(store);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e.getMessage(), e);
    } finally {
      turn.release();
    }
  }

  private void compact(HStore store) throws IOException, InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    CompactionLifeCycleTracker tracker = new CompactionLifeCycleTracker() {
      @Override
      public void completed() {
        ended.countDown();
      }
    };
    region.requestCompaction(
        store.getColumnFamilyDescriptor().getName(), "Bennu", Store.PRIORITY_USER, true, tracker);
    while (!ended.await(WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
      pause();
    }
  }

  private void pause() throws IOException, InterruptedException {
    if (!region.isAvailable()) {
      throw new NotServingRegionException("It is closing.");
    }
    Thread.sleep(20);
  }

  private static Set<Path> files(HStore store) {
    return store.getStorefiles().stream().map(HStoreFile::getPath).collect(Collectors.toSet());
  }
}
