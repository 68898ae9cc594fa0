package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The queries that SQL scripts cannot hold: those with parameters, and very long ones. */
class QueryTest {
  private static final String ROWS = " FROM (VALUES 1, 2, 4) t(n)";

  @Test
  void numberedParametersComeInAnyOrder() {
    assertThat(
            Results.of("SELECT n + :2" + ROWS + " WHERE n > :1 ORDER BY n DESC LIMIT :1", 1L, 10L))
        .isEqualTo("14");
  }

  @Test
  void aggregatesAndWindowsTakeParameters() {
    assertThat(Results.of(
            "SELECT LISTAGG(n, ?) WITHIN GROUP (ORDER BY n), NTH_VALUE(n, ?) WITHIN GROUP (ORDER BY n),"
                + " PERCENTILE_DISC(?) WITHIN GROUP (ORDER BY n)" + ROWS,
            "-",
            2L,
            1L))
        .isEqualTo("1-2-4, 2, 4");
    assertThat(Results.of(
            "SELECT LAG(n, ?, ?) OVER w, SUM(n) OVER (w ROWS ? PRECEDING), SUM(n) OVER (w RANGE ? PRECEDING)"
                + ROWS + " WINDOW w AS (ORDER BY n) ORDER BY n",
            2L,
            9L,
            1L,
            1L))
        .isEqualTo("9, 1, 1; 9, 3, 3; 1, 6, 4");
  }

  @Test
  void correlatedLimitTakesParameters() {
    assertThat(Results.of(
            "SELECT (SELECT SUM(m) FROM (SELECT m FROM (VALUES 1, 2, 3) u(m) WHERE m <= n ORDER BY m"
                + " LIMIT ? OFFSET ?))" + ROWS + " ORDER BY n",
            1L,
            1L))
        .isEqualTo("NULL; 2; 2");
  }

  @Test
  void longListsWork() {
    String values = IntStream.range(0, 10_000)
        .mapToObj(i -> "(" + i + ", 'v' || " + i + ")")
        .collect(Collectors.joining(", "));
    String evens = IntStream.range(0, 100_000)
        .mapToObj(i -> String.valueOf(2 * i))
        .collect(Collectors.joining(", "));
    assertThat(Results.of("SELECT COUNT(*), MAX(s) FROM (VALUES " + values
            + ") t(n, s) WHERE n IN (" + evens + ")"))
        .isEqualTo("5000, v9998");
  }
}
