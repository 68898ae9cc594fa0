package io.bennu.exec.run;

import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/** Helpers from the pool that all run the same work, until they are dismissed. */
final class Crew {
  /** It terminates when its last party leaves, and then lets nobody in. */
  private final Phaser present = new Phaser(1);

  /** Dropped on dismissal, so that helpers still in the pool's queue keep no rows alive. */
  private volatile @Nullable Runnable work;

  Crew(Runnable work) {
    this.work = work;
  }

  void recruit() {
    Workers.POOL.execute(this::help);
  }

  private void help() {
    if (present.register() >= 0) {
      try {
        Runnable current = work;
        if (current != null) {
          current.run();
        }
      } finally {
        present.arriveAndDeregister();
      }
    }
  }

  /** Waits for the helpers that have started. No other will. Call it once. */
  void dismiss() {
    work = null;
    present.awaitAdvance(present.arriveAndDeregister());
  }
}
