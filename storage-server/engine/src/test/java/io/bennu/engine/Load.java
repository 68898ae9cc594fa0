package io.bennu.engine;

import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Depth;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A thread for each subject of a {@link FaultRig}, one that draws values, and one that compacts.
 */
final class Load {
  private final List<Thread> threads = new ArrayList<>();
  private final List<CompletableFuture<Void>> ends = new ArrayList<>();
  private final FaultRig rig;
  private final BooleanSupplier goesOn;
  private final Consumer<Runnable> eachStep;

  /** Each thread hands its steps to {@code eachStep}, for as long as it is to go on. */
  Load(FaultRig rig, BooleanSupplier goesOn, Consumer<Runnable> eachStep) {
    this.rig = rig;
    this.goesOn = goesOn;
    this.eachStep = eachStep;
    rig.subjects().forEach(subject -> start(subject::change, subject::isInDoubt));
    start((store, random) -> rig.draw(store), () -> false);
    start(
        (store, random) -> rig.compact(List.of(Depth.values()).get(random.nextInt(3))),
        () -> false);
    threads.forEach(Thread::start);
  }

  private void start(BiConsumer<Store, Random> step, BooleanSupplier stuck) {
    Random random = new Random(rig.random.nextLong());
    // The writers of rows come first. The others are often idle, or they would meet every fault.
    if (threads.size() < FaultRig.WRITERS || random.nextInt(3) == 0) {
      Runnable loop = () -> {
        try (Store store = rig.engine().connect()) {
          while (goesOn.getAsBoolean() && !stuck.getAsBoolean()) {
            eachStep.accept(() -> take(() -> step.accept(store, random)));
          }
        }
      };
      ends.add(CompletableFuture.runAsync(loop, task -> threads.add(new Thread(task))));
    }
  }

  /** A write may be planned for a schema that an index's build has outdated. */
  private static void take(Runnable step) {
    try {
      step.run();
    } catch (BennuException e) {
      if (e.error() != SqlError.STALE_SCHEMA) {
        throw e;
      }
    }
  }

  List<Thread> threads() {
    return threads;
  }

  /** Throws what any of them has. */
  void join() {
    ends.forEach(end -> end.orTimeout(2, TimeUnit.MINUTES).join());
  }
}
