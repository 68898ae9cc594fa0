package io.bennu.api.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SequenceOptionsTest {
  private static final long SEED = Long.getLong("seed", 1);

  @Test
  void valuesAreThoseOfCountingWithoutOverflow() {
    Random random = new Random(SEED);
    for (int round = 0; round < 20_000; round++) {
      long[] bounds = LongStream.generate(() -> edgy(random)).limit(3).sorted().toArray();
      long step = edgy(random);
      SequenceOptions options = new SequenceOptions(
          bounds[1], step == 0 ? 1 : step, bounds[0], bounds[2], random.nextBoolean(), 1);
      Long expected = options.start();
      for (int drawn = 0; drawn < 20; drawn++) {
        Long actual = options.hasValues(drawn, 1) ? options.valueAt(drawn) : null;
        assertThat(actual).as("seed %d: value %d of %s", SEED, drawn, options).isEqualTo(expected);
        expected = expected == null ? null : after(options, expected);
      }
    }
  }

  private static long edgy(Random random) {
    return List.of(0L, 0L, Long.MIN_VALUE, Long.MAX_VALUE).get(random.nextInt(4))
        + random.nextInt(9)
        - 4;
  }

  private static Long after(SequenceOptions options, long value) {
    BigInteger next = BigInteger.valueOf(value).add(BigInteger.valueOf(options.increment()));
    if (next.bitLength() < Long.SIZE
        && next.longValue() >= options.min()
        && next.longValue() <= options.max()) {
      return next.longValue();
    }
    if (!options.cycle()) {
      return null;
    }
    return options.increment() > 0 ? options.min() : options.max();
  }

  @Test
  void theDefaultStartIsOneOrTheBoundThatItLeadsAwayFrom() {
    assertThat(new SequenceDefinition(null, -1L, null, null, false, null)
            .resolve(1)
            .start())
        .isEqualTo(1);
    assertThat(
            new SequenceDefinition(null, null, 5L, null, false, null).resolve(1).start())
        .isEqualTo(5);
    assertThat(
            new SequenceDefinition(null, -1L, null, 50L, false, null).resolve(1).start())
        .isEqualTo(50);
  }
}
