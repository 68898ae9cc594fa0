package io.bennu.bench.client;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Times statements as {@code bennu sql -f} runs them: a script of many, less a script of one, so
 * that start-up is left out and the new JVM's slow first seconds are not. Each operation first runs
 * through JDBC, which warms the server and tells how long to make the script.
 */
final class ScriptCalls extends Calls {
  private static final int BOXES_PER_SCRIPT = 2;
  private static final int MAX_ROWS = 500_000;

  private final Arena arena;
  private final Path script;
  private final Path output;

  ScriptCalls(Arena arena, Timing timing) {
    super(arena, timing);
    this.arena = arena;
    script = arena.file("script.sql");
    output = arena.file("output.csv");
  }

  @Override
  public Measurement scan(Query query) throws SQLException {
    Measurement direct = super.scan(query);
    int count = count(direct, direct.answers().get(0).get(0).rows());
    double nanos = time(Collections.nCopies(count + 1, query.sql()));
    List<Measurement> scans = new ArrayList<>();
    try (Printed printed = new Printed(output)) {
      for (int n = 0; n <= count; n++) {
        Digest digest = new Digest();
        digest.add(query, printed);
        scans.add(Measurement.of(nanos, List.of(digest.answer())));
      }
    }
    return Timing.median(scans).agreeingWith(direct, "it differs from JDBC's");
  }

  @Override
  public Measurement read(Query query, Binder binder) throws SQLException {
    Measurement direct = super.read(query, binder);
    int count = count(direct, direct.answers().get(0).get(0).rows());
    double nanos = time(statements(query.sql(), binder, 0, count + 1));
    Digest digest = new Digest();
    List<Answer> answers = new ArrayList<>();
    try (Printed printed = new Printed(output)) {
      for (long n = 0; Timing.endOfRound(n) <= count + 1; answers.add(digest.answer())) {
        for (long end = Timing.endOfRound(n); n < end; n++) {
          digest.add(query, printed);
        }
      }
    }
    return Measurement.of(nanos, answers).agreeingWith(direct, "it differs from JDBC's");
  }

  @Override
  public Timing.Written write(String sql, Binder binder) throws SQLException {
    Timing.Written direct = super.write(sql, binder);
    int count = count(direct.measurement(), 1);
    List<String> statements = statements(sql, binder, direct.allCalls(), count + 2);
    double nanos = time(statements.subList(0, 1), statements.subList(1, count + 2));
    return new Timing.Written(Measurement.of(nanos), direct.allCalls() + count + 2);
  }

  private int count(Measurement direct, long rowsEach) {
    double inTime = BOXES_PER_SCRIPT * arena.job().box().toNanos() / direct.value();
    return (int) Math.max(1, Math.min(inTime, (double) MAX_ROWS / Math.max(1, rowsEach)));
  }

  private double time(List<String> reads) throws SQLException {
    return time(reads.subList(0, 1), reads);
  }

  /** A difference below a tenth of the whole is lost in noise, and is counted as a tenth. */
  private double time(List<String> one, List<String> many) throws SQLException {
    double start = run(one);
    double whole = run(many);
    return Math.max(whole - start, whole / 10) / (many.size() - 1);
  }

  private double run(List<String> statements) throws SQLException {
    try {
      Files.writeString(script, statements.stream().collect(joining(";\n", "", ";\n")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Order order = arena.order();
    return Processes.time(
        output, order.bennu(), "sql", order.url(), "--format=csv", "-f", script.toString());
  }

  /** Writes what the binder sets into the text, as literals. */
  private List<String> statements(String sql, Binder binder, long first, int count)
      throws SQLException {
    String[] parts = sql.split("\\?", -1);
    Object[] values = new Object[parts.length];
    PreparedStatement recorder = (PreparedStatement) Proxy.newProxyInstance(
        ScriptCalls.class.getClassLoader(),
        new Class<?>[] {PreparedStatement.class},
        (proxy, setter, args) -> values[(Integer) args[0]] = args[1]);
    List<String> statements = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      binder.bind(recorder, first + n);
      StringBuilder text = new StringBuilder(parts[0]);
      for (int i = 1; i < parts.length; i++) {
        text.append(literal(values[i])).append(parts[i]);
      }
      statements.add(text.toString());
    }
    return statements;
  }

  private String literal(Object value) {
    if (value instanceof Timestamp time) {
      return arena.dialect().literal(time);
    }
    return value instanceof String text ? "'" + text.replace("'", "''") + "'" : value.toString();
  }
}
