package io.bennu.engine.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.TableStatistics.ColumnStatistics;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.LongVector;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnSampleTest {
  private static final int ROWS = 4_000_000;
  private static final int STRETCHES = 32;
  private static final int LENGTH = 1024;

  @ParameterizedTest
  @ValueSource(ints = {1, 25, 10_000, 200_000})
  void countsScatteredValues(int distinct) {
    Random random = new Random(distinct);
    assertThat(sample(row -> random.nextInt(distinct)).distinct())
        .isBetween(distinct * 4L / 5, distinct * 5L / 4);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 100, 100_000})
  void countsValuesThatComeInRuns(int run) {
    ColumnStatistics statistics = sample(row -> row / run);
    assertThat(statistics.distinct()).isBetween(ROWS / run / 2L, ROWS / run * 2L);
    assertThat(statistics.min()).isEqualTo(0L);
  }

  @Test
  void isExactOverAllOfTheRows() {
    ColumnSample sample = new ColumnSample(DataType.BIGINT, 4);
    sample.add(
        new LongVector(
            new long[] {7, 99, -2, 7, 50}, new boolean[] {false, true, false, false, false}),
        new int[] {0, 1, 2, 3});
    assertThat(sample.extrapolate(1)).isEqualTo(new ColumnStatistics(2, 0.25, -2L, 7L));
  }

  private static ColumnStatistics sample(LongUnaryOperator column) {
    ColumnSample sample = new ColumnSample(DataType.BIGINT, STRETCHES * LENGTH);
    for (long start = 0; start < ROWS; start += ROWS / STRETCHES) {
      long[] values = LongStream.range(start, start + LENGTH).map(column).toArray();
      sample.add(new LongVector(values, null), IntStream.range(0, LENGTH).toArray());
    }
    return sample.extrapolate((double) STRETCHES * LENGTH / ROWS);
  }
}
