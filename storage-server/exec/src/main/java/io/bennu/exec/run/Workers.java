package io.bennu.exec.run;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares tasks between the calling thread and a {@link Crew}. The caller always works, and waits
 * only for helpers that have started, so a busy pool slows a query down but cannot block it.
 */
public final class Workers {
  private Workers() {}

  /** Takes in the batches of some pieces, on one thread at a time. */
  public interface Sink {
    /** The pieces come in ascending order. The batch is valid only during the call. */
    void add(Batch rows, int piece);

    /** Called after its last batch. */
    default void finish() {}
  }

  /** Reads every piece, and returns the sinks, of which there are at most as many as cores. */
  public static <S extends Sink> List<S> drain(Run run, TableScan input, Supplier<S> newSink) {
    List<S> sinks = Collections.synchronizedList(new ArrayList<>());
    share(run, input.pieceCount(), () -> new Worker() {
      private final S sink = newSink.get();
      private final PieceReader reader = input.newReader();

      @Override
      public void perform(int piece) {
        reader.open(piece);
        for (Batch rows = reader.next(); rows != null; rows = reader.next()) {
          sink.add(rows, piece);
          run.checkCancelled();
        }
      }

      @Override
      public void finish() {
        sink.finish();
        sinks.add(sink);
      }
    });
    return sinks;
  }

  /** Runs the tasks numbered from 0 up to {@code count}. */
  public static void forEach(Run run, int count, IntConsumer task) {
    share(run, count, () -> task::accept);
  }

  private static void share(Run run, int count, Supplier<Worker> workers) {
    if (count > 1) {
      new Tasks(run, count, workers).performAll();
    } else if (count == 1) {
      run.checkCancelled();
      Worker worker = workers.get();
      worker.perform(0);
      worker.finish();
    }
  }

  /** Performs tasks in ascending order. */
  private interface Worker {
    void perform(int task);

    default void finish() {}
  }

  private static final class Tasks {
    private final Run run;
    private final int count;
    private final Supplier<Worker> workers;
    private final Crew crew = new Crew(() -> work(false));
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    /** Those of helpers that left early, for the next helper to go on with. */
    private final Queue<Worker> idle = new ConcurrentLinkedQueue<>();

    Tasks(Run run, int count, Supplier<Worker> workers) {
      this.run = run;
      this.count = count;
      this.workers = workers;
    }

    void performAll() {
      crew.lead(() -> work(true));
      rethrow(failure.get());
      idle.forEach(Worker::finish);
    }

    private void work(boolean leads) {
      try {
        Worker worker = idle.poll();
        while (leads || crew.hasRoomFor(0)) {
          int task = next.getAndIncrement();
          if (task >= count) {
            if (worker != null) {
              worker.finish();
            }
            return;
          }
          run.checkCancelled();
          if (leads) {
            recruitFor(count - task - 1);
          }
          worker = worker == null ? workers.get() : worker;
          worker.perform(task);
        }
        if (worker != null) {
          idle.add(worker);
        }
      } catch (RuntimeException | Error e) {
        failure.updateAndGet(first -> first == null || isCancel(first) ? e : first);
        run.abort();
      }
    }

    private void recruitFor(int tasksLeft) {
      boolean room = true;
      while (room && crew.size() < tasksLeft) {
        room = crew.recruit();
      }
    }
  }

  /** Tasks within a task abort the run before their own failure arrives, which cancels others. */
  private static boolean isCancel(Throwable failure) {
    return failure instanceof BennuException e && e.error() == SqlError.CANCELLED;
  }

  /** Throws a helper's unchecked failure, if there is one. */
  static void rethrow(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw (RuntimeException) failure;
    }
  }
}
