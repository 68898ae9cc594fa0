package io.bennu.cluster.upkeep;

import io.bennu.cluster.base.Rewrite;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps flushes and compactions from waiting long for the oracle. Any thread may call it. */
final class Patience {
  private static final Duration OF_FLUSH = Duration.ofSeconds(2);
  private static final Duration OF_COMPACTION = Duration.ofSeconds(15);

  private static final ExecutorService THREADS = Executors.newCachedThreadPool(Upkeep::newThread);

  /** A call that a flush has given up. Until it ends, others do not try. */
  private volatile Future<?> overdue = CompletableFuture.completedFuture(null);

  /** Empty if it fails, or takes too long. It may then still run to its end. */
  <T> Optional<T> attempt(Rewrite.Scope scope, Supplier<@Nullable T> call) {
    boolean flush = scope == Rewrite.Scope.FLUSH;
    if (flush && !overdue.isDone()) {
      return Optional.empty();
    }
    Future<@Nullable T> result = CompletableFuture.supplyAsync(call, THREADS);
    try {
      return Optional.ofNullable(
          result.get((flush ? OF_FLUSH : OF_COMPACTION).toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      overdue = result;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      Upkeep.log("A region's cells stay as they are for now.", e.getCause());
    }
    return Optional.empty();
  }
}
