package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Functions that are static methods of the application. */
class JavaFunctionTest extends OnEveryUrl {
  /** What an application might have. */
  public static final class Methods {
    private static final AtomicLong CALLS = new AtomicLong();

    private Methods() {}

    public static String kind(int value) {
      return "int " + value;
    }

    public static String kind(double value) {
      return "double " + value;
    }

    public static String kind(String value) {
      return "text " + value;
    }

    public static LocalDate dayAfter(LocalDateTime time) {
      return time.toLocalDate().plusDays(1);
    }

    public static List<Long> ends(long[] values) {
      return List.of(values[0], values[values.length - 1]);
    }

    public static long next() {
      return CALLS.incrementAndGet();
    }

    public static Object unknown() {
      return new Object();
    }
  }

  private void define(String signature, String method) throws SQLException {
    String target = method.contains(".") ? method : Methods.class.getName() + "." + method;
    run("CREATE OR REPLACE FUNCTION " + signature + " AS '" + target + "'");
  }

  @BeforeEach
  void onlyWhereTheyRun() {
    requireJavaFunctions();
  }

  @Test
  void theDeclaredTypesPickTheOverloadAndDecideAboutNull() throws SQLException {
    run("CREATE TABLE t (k INT PRIMARY KEY, n SMALLINT)", "UPSERT INTO t VALUES (1, 5), (2, NULL)");
    define("f(SMALLINT) RETURNS VARCHAR", "kind");
    assertThat(query("SELECT f(n) FROM t")).containsExactly("int 5", "NULL");
    define("f(FLOAT) RETURNS VARCHAR", "kind");
    assertThat(query("SELECT f(n) FROM t")).containsExactly("double 5.0", "NULL");
    define("f(VARCHAR) RETURNS VARCHAR", "kind");
    assertThat(
            query(
                "SELECT f('' || n), f(NULL), COUNT(*) FROM t WHERE f('' || k) = 'text 1' GROUP BY f('' || n)"))
        .containsExactly("text 5 | text null | 1");
    fails("42804", () -> query("SELECT f(1)"));
    fails("42883", () -> query("SELECT f('a', 'b')"));
    run("DROP FUNCTION f");
    fails("42883", () -> query("SELECT f('a')"));
  }

  @Test
  void datesAndArraysPassBothWays() throws SQLException {
    define("s.after(TIMESTAMP) RETURNS DATE", "dayAfter");
    define("ends(INTEGER ARRAY) RETURNS INTEGER ARRAY", "ends");
    assertThat(query("SELECT s.after('2024-02-28 10:00'), ends(ARRAY[1, 2, 3])"))
        .containsExactly("2024-02-29 00:00:00.000 | [1, 3]");
    fails("22023", () -> query("SELECT ends(ARRAY[1, NULL])"));
  }

  @Test
  void aMethodWithoutParametersIsCalledForEachRow() throws SQLException {
    define("tick() RETURNS BIGINT", "next");
    assertThat(query("SELECT COUNT(DISTINCT tick()) FROM (VALUES 1, 2, 3)")).containsExactly("3");
  }

  @Test
  void failuresAreSqlExceptions() throws SQLException {
    define("parsed(VARCHAR) RETURNS TINYINT", "java.lang.Integer.parseInt");
    assertThat(query("SELECT parsed('12')")).containsExactly("12");
    assertThat((Throwable) fails("38000", () -> query("SELECT parsed('x')")))
        .hasMessageContaining("PARSED")
        .hasRootCauseInstanceOf(NumberFormatException.class);
    fails("22003", () -> query("SELECT parsed('300')"));
    define("odd() RETURNS VARCHAR", "unknown");
    fails("22018", () -> query("SELECT odd()"));
  }

  @Test
  void whatCannotOrMustNotBeCalledIsRefused() {
    fails("42883", () -> define("g() RETURNS INT", "no.such.Class.method"));
    fails("42883", () -> define("g(DATE) RETURNS VARCHAR", "kind"));
    fails("42000", () -> define("g(VARCHAR) RETURNS VARCHAR", "java.lang.System.getProperty"));
    fails("42000", () -> define("g(VARCHAR) RETURNS INT", "java.lang.Integer.getInteger"));
    fails("42000", () -> define("upper(VARCHAR) RETURNS VARCHAR", "kind"));
  }
}
