package io.bennu.conformance.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.TestDatabase.Kind;
import java.sql.Connection;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The limits on statements, schemas and values are those that the manual states. */
class LimitsTest {
  @Test
  void everyRowOfTheTableHasATest() {
    assertThat(LimitTable.rows().stream().map(LimitTable.Row::what))
        .containsExactlyInAnyOrderElementsOf(Stream.of(
                Trials.BY_LIMIT.keySet(),
                HeapTrials.BY_LIMIT.keySet(),
                ConnectionLimitsTest.ROWS,
                SmallHeapTest.ROWS)
            .flatMap(names -> names.stream())
            .toList());
  }

  static Stream<String> quick() {
    return Trials.BY_LIMIT.keySet().stream()
        .filter(limit -> !Trials.BY_LIMIT.get(limit).slow());
  }

  @ParameterizedTest
  @MethodSource("quick")
  void holdsEmbedded(String limit) throws Exception {
    holdsOnEveryUrl(limit, Kind.MEM);
  }

  static Stream<Arguments> all() {
    return Trials.BY_LIMIT.keySet().stream()
        .flatMap(limit ->
            Stream.of(Kind.FILE, Kind.SERVER, Kind.AVATICA).map(kind -> Arguments.of(limit, kind)));
  }

  @Tag("long")
  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("all")
  void holdsOnEveryUrl(String limit, Kind kind) throws Exception {
    LimitTable.Row row = LimitTable.row(limit);
    try (TestDatabase database = TestDatabase.create(kind);
        Connection connection = database.connect()) {
      Trial.prepare(connection);
      Trials.BY_LIMIT.get(limit).hold(row, row.limitWith(0), connection);
    }
  }
}
