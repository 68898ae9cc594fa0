package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.history.Server.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every read equals the model, or gets 72000 where retention has let go what it would see. Set
 * {@code history.seeds} to run more histories, and {@code history.first} to start at another seed.
 * With {@code history.whole}, a history that fails is not shortened.
 */
public class HistoryModelTest {
  private static final long FIRST = Long.getLong("history.first", 0);
  private static final int USUAL_SEEDS = 8;

  private static final int STEPS = 200;

  private record Failure(Throwable cause, List<String> log, int steps) {
    /** Tells one fault from another, roughly. */
    String kind() {
      return cause.getClass() + log.get(log.size() - 1).replaceAll("[-\\d]+|\\[.*", "");
    }
  }

  @TempDir
  Path folder;

  private final Map<String, Integer> tally = new TreeMap<>();

  protected Subject subject(long seed) throws IOException {
    return new OneMachine(Files.createTempDirectory(folder, "db"));
  }

  protected int usualSeeds() {
    return USUAL_SEEDS;
  }

  @Test
  void readsEqualTheModelOrAreRightlyRefused() throws IOException, SQLException {
    int seeds = Integer.getInteger("history.seeds", usualSeeds());
    for (long seed = FIRST; seed < FIRST + seeds; seed++) {
      assertPasses(seed);
    }
    System.out.println("Seeds " + FIRST + " to " + (FIRST + seeds - 1) + ": " + tally);
    if (seeds >= USUAL_SEEDS) {
      assertBothOutcomesAreCommon();
    }
  }

  private void assertPasses(long seed) throws IOException, SQLException {
    Optional<Failure> found = play(seed, steps(seed));
    if (found.isPresent()) {
      Failure failure =
          Boolean.getBoolean("history.whole") ? found.get() : shrink(seed, found.get());
      throw new AssertionError(
          "Seed " + seed + ":\n" + String.join("\n", failure.log), failure.cause);
    }
  }

  private void assertBothOutcomesAreCommon() {
    for (String kind : List.of("past", "raw past", "feed")) {
      int refused = tally.getOrDefault(kind + " refused", 0);
      assertThat(refused).as("refusals of '%s' in %s", kind, tally).isPositive();
      assertThat(tally.get(kind + " answered")).as("answers to '%s'", kind).isGreaterThan(refused);
    }
  }

  /** Each step has a seed of its own, so it stays much the same when others are left out. */
  private static List<Long> steps(long seed) {
    return new SplittableRandom(seed).longs(STEPS).boxed().toList();
  }

  private static Route route(long seed) {
    return seed % 5 == 2
        ? Route.OVER_THE_WIRE
        : seed % 5 == 4 ? Route.LARGE_COMMITS : Route.EMBEDDED;
  }

  private Optional<Failure> play(long seed, List<Long> steps) throws IOException, SQLException {
    try (Run run = new Run(subject(seed), route(seed), tally)) {
      int taken = 0;
      try {
        Random random = new Random(new SplittableRandom(~seed).nextLong());
        History history =
            seed % 4 == 3 ? new RawHistory(run, random) : new TableHistory(run, random);
        while (taken < steps.size()) {
          history.step(new Random(steps.get(taken++)));
        }
        history.finish(random);
        return Optional.empty();
      } catch (AssertionError | SQLException | RuntimeException e) {
        return Optional.of(new Failure(e, run.log(), taken));
      }
    }
  }

  /** Leaves out ever shorter stretches of steps, as long as the history fails alike. */
  private Failure shrink(long seed, Failure first) throws IOException, SQLException {
    Failure failure = first;
    List<Long> steps = steps(seed).subList(0, failure.steps);
    for (int length = steps.size() / 2; length > 0; length /= 2) {
      for (int start = 0; start + length <= steps.size(); ) {
        List<Long> fewer = new ArrayList<>(steps);
        fewer.subList(start, start + length).clear();
        Optional<Failure> still = play(seed, fewer);
        if (still.isPresent() && still.get().kind().equals(failure.kind())) {
          failure = still.get();
          steps = fewer.subList(0, failure.steps);
        } else {
          start += length;
        }
      }
    }
    return failure;
  }
}
