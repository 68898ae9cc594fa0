package io.bennu.bench.client;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;

/** Repeats a call for a set time, and at least once. */
final class Timing {
  /** The {@code n}th call of a sequence; what it reads goes to the digest. */
  interface Call {
    void run(long n, Digest digest) throws SQLException;
  }

  /** A finished sequence of calls. */
  record Run(long calls, long nanos, List<Answer> answers) {
    Measurement mean() {
      return new Measurement((double) nanos / calls, List.of(answers));
    }
  }

  /** A timed run, and how many calls were made with those of its warm-up. */
  record Warmed(Run timed, long allCalls) {}

  /** One of several clients. It calls {@code warmedUp}, which waits for the rest, before timing. */
  interface Client {
    Run run(int number, Runnable warmedUp) throws SQLException;
  }

  static final int CLIENTS = 8;

  private static final int MAX_SLOW_CALLS = 1_000;

  private Timing() {}

  /**
   * For short calls. The clock is read and the answer is noted after rounds that grow by 3% each,
   * which costs next to nothing and gives every contestant the same points to compare.
   */
  static Run repeat(Duration box, Call call) throws SQLException {
    Digest digest = new Digest();
    List<Answer> answers = new ArrayList<>();
    long start = System.nanoTime();
    long calls = 0;
    long elapsed;
    do {
      for (long end = calls + 1 + calls / 32; calls < end; calls++) {
        call.run(calls, digest);
      }
      answers.add(digest.answer());
      elapsed = System.nanoTime() - start;
    } while (elapsed < box.toNanos());
    return new Run(calls, elapsed, answers);
  }

  /** The timed calls go on with the sequence that the warm-up began. */
  static Warmed afterWarmUp(Arena arena, Call call) throws SQLException {
    long warmUps = repeat(arena.warmUp(), call).calls();
    Run timed = repeat(arena.box(), (n, digest) -> call.run(warmUps + n, digest));
    return new Warmed(timed, warmUps + timed.calls());
  }

  /** Runs {@link #CLIENTS} at once. The time is the inverse of their combined rate. */
  static Measurement together(Client client) throws SQLException {
    Phaser warmedUp = new Phaser(CLIENTS);
    List<Callable<Run>> clients = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      int number = i;
      clients.add(() -> {
        try {
          return client.run(number, warmedUp::arriveAndAwaitAdvance);
        } finally {
          warmedUp.arriveAndDeregister();
        }
      });
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      List<Run> runs = new ArrayList<>();
      for (Future<Run> run : threads.invokeAll(clients)) {
        runs.add(run.get());
      }
      double nanos = (double) runs.stream().mapToLong(Run::nanos).max().orElseThrow();
      long calls = runs.stream().mapToLong(Run::calls).sum();
      return new Measurement(nanos / calls, runs.stream().map(Run::answers).toList());
    } catch (InterruptedException | ExecutionException e) {
      throw new SQLException(e);
    } finally {
      threads.shutdownNow();
    }
  }

  /** For a slow call that must give the same answer every time: the median. */
  static Measurement median(Duration box, Call call) throws SQLException {
    List<Long> times = new ArrayList<>();
    List<Answer> answers = new ArrayList<>();
    long begin = System.nanoTime();
    do {
      Digest digest = new Digest();
      long start = System.nanoTime();
      call.run(times.size(), digest);
      times.add(System.nanoTime() - start);
      answers.add(digest.answer());
      WrongAnswer.unless(
          answers.get(0).agreesWith(digest.answer()), "the same query gave different answers");
    } while (System.nanoTime() - begin < box.toNanos() && times.size() < MAX_SLOW_CALLS);
    Collections.sort(times);
    return new Measurement(
        (double) times.get((times.size() - 1) / 2), List.of(List.of(answers.get(0))));
  }
}
