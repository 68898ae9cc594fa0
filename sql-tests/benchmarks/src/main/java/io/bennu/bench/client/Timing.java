package io.bennu.bench.client;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Warms a call up until its rate is steady, and then repeats it for one box of time.
 *
 * @param warmUp the longest that a warm-up lasts
 * @param patience a warm-up ends after this many slices of half a box that set no new best
 */
public record Timing(Duration box, Duration warmUp, int patience) {
  /** The {@code n}th call of a sequence; what it reads goes to the digest. */
  public interface Call {
    void run(long n, Digest digest) throws SQLException;
  }

  /** Works for about so long, and returns the time of one call. */
  public interface Slice {
    double nanos(Duration length) throws SQLException;
  }

  /** A timed run, and how many calls were made with those of its warm-up. */
  public record Written(Measurement measurement, long allCalls) {}

  /** A finished sequence of calls. */
  record Sequence(long calls, long nanos, List<Answer> answers) {
    Measurement mean() {
      return Measurement.of((double) nanos / calls, answers);
    }
  }

  /** Where the reads of a warm-up start, far from the timed ones. */
  static final long WARM_UP_START = 1L << 40;

  private static final String UNSTEADY = "the same query gave different answers";
  private static final double GAIN = 0.97;
  private static final int MAX_SLOW_CALLS = 1_000;
  private static final double GAIN_OF_A_SLOW_CALL = 0.8;

  /** For short calls that change nothing. Every contestant's timed calls are the same. */
  public Measurement reads(Call call) throws SQLException {
    warm(WARM_UP_START, call);
    return repeat(box, 0, call).mean();
  }

  /** The timed calls go on with the sequence that the warm-up began. */
  public Written writes(Call call) throws SQLException {
    long warmUps = warm(0, call);
    Sequence timed = repeat(box, warmUps, call);
    return new Written(Measurement.of(timed.mean().value()), warmUps + timed.calls());
  }

  /**
   * For a call that gives the same answer each time: the median. One that outlasts a warm-up runs
   * once, and one that outlasts a box runs until it stops gaining.
   */
  public Measurement scans(Call call) throws SQLException {
    Measurement last = once(call);
    if (last.value() > warmUp.toNanos()) {
      return last;
    }
    while (last.value() > box.toNanos()) {
      Measurement next = once(call).agreeingWith(last, UNSTEADY);
      if (next.value() > GAIN_OF_A_SLOW_CALL * last.value()) {
        return next.value() < last.value() ? next : last;
      }
      last = next;
    }
    untilSteady(length -> median(length, call).value());
    return median(box, call).agreeingWith(last, UNSTEADY);
  }

  public void untilSteady(Slice slice) throws SQLException {
    long end = System.nanoTime() + warmUp.toNanos();
    double best = Double.MAX_VALUE;
    int steady = 0;
    do {
      double nanos = slice.nanos(box.dividedBy(2));
      steady = nanos < GAIN * best ? 0 : steady + 1;
      best = Math.min(best, nanos);
    } while (steady < patience && System.nanoTime() < end);
  }

  public static Measurement once(Call call) throws SQLException {
    return median(Duration.ZERO, call);
  }

  /** With no warm-up. */
  public static Measurement median(Duration length, Call call) throws SQLException {
    List<Measurement> calls = new ArrayList<>();
    long end = System.nanoTime() + length.toNanos();
    do {
      Digest digest = new Digest();
      long start = System.nanoTime();
      call.run(calls.size(), digest);
      calls.add(Measurement.of((double) (System.nanoTime() - start), List.of(digest.answer())));
    } while (System.nanoTime() < end && calls.size() < MAX_SLOW_CALLS);
    return median(calls);
  }

  /** Of calls that must have had the same answer. */
  public static Measurement median(List<Measurement> calls) throws SQLException {
    for (Measurement call : calls) {
      call.agreeingWith(calls.get(0), UNSTEADY);
    }
    return calls.stream()
        .sorted(Comparator.comparingDouble(Measurement::value))
        .toList()
        .get((calls.size() - 1) / 2);
  }

  /** Returns how many calls it made. */
  private long warm(long first, Call call) throws SQLException {
    AtomicLong calls = new AtomicLong();
    untilSteady(length -> {
      Sequence slice = repeat(length, first + calls.get(), call);
      calls.addAndGet(slice.calls());
      return slice.mean().value();
    });
    return calls.get();
  }

  private static Sequence repeat(Duration length, long first, Call call) throws SQLException {
    return repeatUntil(System.nanoTime() + length.toNanos(), first, call);
  }

  /** Makes at least one call. */
  static Sequence repeatUntil(long deadline, long first, Call call) throws SQLException {
    Digest digest = new Digest();
    List<Answer> answers = new ArrayList<>();
    long start = System.nanoTime();
    long calls = 0;
    long now;
    do {
      for (long end = endOfRound(calls); calls < end; calls++) {
        call.run(first + calls, digest);
      }
      answers.add(digest.answer());
      now = System.nanoTime();
    } while (now < deadline);
    return new Sequence(calls, now - start, answers);
  }

  /**
   * The clock is read and the answer is noted after rounds that grow by 3% each, which costs next
   * to nothing and gives every contestant the same points to compare.
   */
  static long endOfRound(long start) {
    return start + 1 + start / 32;
  }
}
