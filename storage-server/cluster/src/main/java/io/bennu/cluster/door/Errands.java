package io.bennu.cluster.door;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Slow work, which runs on other threads while its client asks again and again. Doing it twice must
 * be harmless. Any thread may use it.
 */
final class Errands {
  private static final int MAX_RUNNING = 256;
  private static final int MAX_FOR_ONE_CLIENT = 16;

  private final Cache<UUID, Future<byte[]>> started = Caffeine.newBuilder()
      .maximumSize(16 * MAX_RUNNING)
      .expireAfterAccess(Duration.ofMinutes(1))
      .executor(Runnable::run)
      .build();
  private final Map<String, Integer> runningByClient = new HashMap<>();
  private int running;

  /** Starts the work unless it has started or must wait its turn. Null while it is not done. */
  byte @Nullable [] poll(UUID id, String client, Supplier<byte[]> work, long waitNanos) {
    Future<byte[]> errand = find(id, client, work);
    if (errand == null) {
      return null;
    }
    boolean done = true;
    try {
      return Background.await(errand, waitNanos);
    } catch (TimeoutException notYet) {
      done = false;
      return null;
    } finally {
      if (done) {
        started.invalidate(id);
      }
    }
  }

  private synchronized @Nullable Future<byte[]> find(
      UUID id, String client, Supplier<byte[]> work) {
    Future<byte[]> errand = started.getIfPresent(id);
    if (errand == null
        && running < MAX_RUNNING
        && runningByClient.getOrDefault(client, 0) < MAX_FOR_ONE_CLIENT) {
      errand = Background.start(() -> {
        try {
          return work.get();
        } finally {
          count(client, -1);
        }
      });
      count(client, 1);
      started.put(id, errand);
    }
    return errand;
  }

  private synchronized void count(String client, int change) {
    running += change;
    runningByClient.merge(client, change, (old, more) -> old + more == 0 ? null : old + more);
  }
}
