package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares tasks between the calling thread and one pool. The caller always works, and waits only for
 * helpers that have started, so a busy pool slows a query down but cannot block it.
 */
public final class Workers {
  /** The pool's size: with the caller, one thread for each core. */
  static final int HELPERS = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);

  static final Executor POOL = newPool();

  private Workers() {}

  private static Executor newPool() {
    AtomicInteger started = new AtomicInteger();
    ThreadPoolExecutor pool = new ThreadPoolExecutor(
        HELPERS, HELPERS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
          Thread thread = new Thread(task, "bennu-exec-" + started.incrementAndGet());
          thread.setDaemon(true);
          return thread;
        });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Takes in the batches that one thread reads. */
  public interface Sink {
    /** The pieces come in ascending order. The batch is valid only during the call. */
    void add(Batch rows, int piece);

    /** Called by the same thread after its last batch. */
    default void finish() {}
  }

  /** Reads every piece, and returns the sink of each thread that took part. */
  public static <S extends Sink> List<S> drain(Run run, TableScan input, Supplier<S> newSink) {
    List<S> sinks = Collections.synchronizedList(new ArrayList<>());
    int pieces = input.pieceCount();
    AtomicInteger next = new AtomicInteger();
    together(run, pieces, () -> {
      int piece = next.getAndIncrement();
      if (piece >= pieces) {
        return;
      }
      S sink = newSink.get();
      PieceReader reader = input.newReader();
      for (; piece < pieces; piece = next.getAndIncrement()) {
        run.checkCancelled();
        reader.open(piece);
        for (Batch rows = reader.next(); rows != null; rows = reader.next()) {
          sink.add(rows, piece);
          run.checkCancelled();
        }
      }
      sink.finish();
      sinks.add(sink);
    });
    return sinks;
  }

  /** Runs the tasks numbered from 0 up to {@code count}. */
  public static void forEach(Run run, int count, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    together(run, count, () -> {
      for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
        run.checkCancelled();
        task.accept(i);
      }
    });
  }

  /** Runs the work here and on helpers. It must take its tasks from a shared list. */
  private static void together(Run run, int tasks, Runnable work) {
    if (tasks <= 1) {
      work.run();
      return;
    }
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable guarded = () -> {
      try {
        work.run();
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, e);
        run.abort();
      }
    };
    Crew crew = new Crew(guarded);
    try {
      for (int i = Math.min(HELPERS, tasks - 1); i > 0; i--) {
        crew.recruit();
      }
      guarded.run();
    } finally {
      crew.dismiss();
    }
    rethrow(failure.get());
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
