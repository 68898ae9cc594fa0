package io.bennu.bench.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.bench.dialect.Dialect;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bennu against DuckDB. {@code -Dtpch.scale=0.1} runs it on more rows. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TpchTest {
  private static final double SCALE = Double.parseDouble(System.getProperty("tpch.scale", "0.01"));

  private final Connection bennu = loaded("jdbc:bennu:mem:tpch");
  private final Connection duckDb = loaded("jdbc:duckdb:");

  TpchTest() throws SQLException {}

  static IntStream numbers() {
    return IntStream.rangeClosed(1, TpchQueries.COUNT);
  }

  @ParameterizedTest(name = "query {0}")
  @MethodSource("numbers")
  void givesTheAnswerOfDuckDb(int number) throws SQLException {
    TpchAnswer expected = answer(duckDb, number);
    assertThat(expected.rows()).isNotEmpty();
    assertThat(answer(bennu, number)).matches(expected::agreesWith, expected.toString());
  }

  @Test
  void answersThatDifferByOneCentOrOneRowDisagree() {
    TpchAnswer answer = amount("7.25");
    assertThat(answer.agreesWith(amount("7.25003"))).isTrue();
    assertThat(answer.agreesWith(amount("7.26"))).isFalse();
    assertThat(answer.agreesWith(new TpchAnswer(List.of()))).isFalse();
  }

  @AfterAll
  void close() throws SQLException {
    bennu.close();
    duckDb.close();
  }

  private static TpchAnswer amount(String text) {
    return new TpchAnswer(List.of(List.of(new BigDecimal(text))));
  }

  private static Connection loaded(String url) throws SQLException {
    Dialect dialect = Dialect.of(url, false);
    Connection connection = dialect.connect();
    TpchTables.load(dialect, connection, SCALE);
    return connection;
  }

  private static TpchAnswer answer(Connection connection, int number) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return TpchAnswer.of(statement.executeQuery(TpchQueries.text(number, SCALE)));
    }
  }
}
