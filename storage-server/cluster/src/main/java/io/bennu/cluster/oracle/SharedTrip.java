package io.bennu.cluster.oracle;

import io.bennu.api.error.BennuException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Runs a round trip for all the threads that were waiting when it started, on one of them. */
final class SharedTrip {
  private final Runnable trip;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition returned = lock.newCondition();
  private long started;
  private long finished;
  private @Nullable BennuException failure;

  SharedTrip(Runnable trip) {
    this.trip = trip;
  }

  void take() {
    lock.lock();
    try {
      long needed = started + 1;
      while (finished < needed && started > finished) {
        returned.awaitUninterruptibly();
      }
      if (finished >= needed) {
        if (failure != null) {
          throw failure.error().with(failure.getMessage(), failure);
        }
        return;
      }
      started++;
    } finally {
      lock.unlock();
    }
    lead();
  }

  private void lead() {
    boolean done = false;
    BennuException shared = null;
    try {
      trip.run();
      done = true;
    } catch (BennuException e) {
      // One thread's interrupt is no reason for the others to fail.
      shared = Thread.currentThread().isInterrupted() ? null : e;
      throw e;
    } finally {
      finish(done, shared);
    }
  }

  private void finish(boolean done, @Nullable BennuException shared) {
    lock.lock();
    try {
      if (done || shared != null) {
        finished = started;
        failure = shared;
      } else {
        started = finished;
      }
      returned.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
