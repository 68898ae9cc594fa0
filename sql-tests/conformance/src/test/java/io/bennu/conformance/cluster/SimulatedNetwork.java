package io.bennu.conformance.cluster;

import io.bennu.api.error.BennuException;
import io.bennu.cluster.base.RegionGone;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Carries requests. By a seed it loses some, loses their replies, or repeats them later. */
final class SimulatedNetwork {
  interface Request {
    byte[] send();
  }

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
    try {
      late.send();
    } catch (RegionGone | BennuException e) {
      // Nobody waits for it any more.
    }
  }
}
