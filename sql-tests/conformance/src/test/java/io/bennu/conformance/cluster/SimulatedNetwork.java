package io.bennu.conformance.cluster;

import io.bennu.api.error.BennuException;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.wire.FanOut;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Carries requests. By a seed it loses some, loses their replies, or repeats them later. */
final class SimulatedNetwork {
  interface Request {
    byte[] send();
  }

  private static final long LATE_MILLIS = 100;

  private final Random random;
  private final double faultRate;
  private final List<Request> delayed = new ArrayList<>();

  SimulatedNetwork(long seed, double faultRate) {
    random = new Random(seed);
    this.faultRate = faultRate;
  }

  byte[] carry(Request request) {
    if (faultRate == 0 || random.nextDouble() >= faultRate) {
      return request.send();
    }
    switch (random.nextInt(4)) {
      case 0 -> throw new RegionGone("The request was lost", null);
      case 1 -> {
        request.send();
        throw new RegionGone("The reply was lost", null);
      }
      case 2 -> {
        synchronized (delayed) {
          delayed.add(request);
        }
      }
      default -> deliverOneLate();
    }
    return request.send();
  }

  private void deliverOneLate() {
    Request late;
    synchronized (delayed) {
      if (delayed.isEmpty()) {
        return;
      }
      late = delayed.remove(random.nextInt(delayed.size()));
    }
    // Its handler may wait for the very call that this thread is making.
    CompletableFuture.runAsync(late::send, FanOut.THREADS)
        .completeOnTimeout(null, LATE_MILLIS, TimeUnit.MILLISECONDS)
        .exceptionally(SimulatedNetwork::ignore)
        .join();
  }

  /** Nobody waits for a late request's outcome any more. */
  private static Void ignore(Throwable failure) {
    if (failure.getCause() instanceof RegionGone || failure.getCause() instanceof BennuException) {
      return null;
    }
    throw new AssertionError(failure);
  }
}
