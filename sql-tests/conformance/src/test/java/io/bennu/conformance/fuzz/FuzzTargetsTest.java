package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A short run of each target without Jazzer, which also shows that its seeds are still valid. */
class FuzzTargetsTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "keys, 31, 3000",
    "columns, 31, 200",
    "records, 60, 3000",
    "pages, 4, 60",
    "log, 7, 60",
    "catalog, 4, 60",
    "backup, 1, 6",
    "wire, 30, 100",
    "plans, 0, 20",
    "thin, 9, 40",
    "avatica, 10, 30",
    "sql, 0, 10",
    "sql-edits, 0, 10"
  })
  void takesItsSeedsAndWithstandsThemSpoilt(String name, int seedsToTry, int rounds)
      throws Exception {
    FuzzTarget target = FuzzTarget.named(name);
    List<byte[]> seeds = target.seeds();
    for (byte[] seed : seeds.subList(0, Math.min(seedsToTry, seeds.size()))) {
      assertThat(accepts(target, seed))
          .as("the seed %s", HexFormat.of().formatHex(seed))
          .isTrue();
    }
    Mutator mutator = new Mutator(SEED);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      refused += accepts(target, mutator.spoil(seeds.get(round % seeds.size()))) ? 0 : 1;
    }
    assertThat(refused).as("spoilt inputs that were refused").isPositive();
  }

  /** Some of the scripts' statements are meant to fail, so not every seed is valid. */
  @ParameterizedTest
  @ValueSource(strings = {"sql", "sql-edits", "plans"})
  void someOfTheScriptsStatementsRun(String name) throws Exception {
    FuzzTarget target = FuzzTarget.named(name);
    assertThat(target.seeds().stream().limit(20).filter(seed -> accepts(target, seed)))
        .hasSizeGreaterThan(5);
  }

  private static boolean accepts(FuzzTarget target, byte[] input) {
    try {
      return target.accepts(input);
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "Seed " + SEED + " gave the input " + HexFormat.of().formatHex(input), e);
    }
  }
}
