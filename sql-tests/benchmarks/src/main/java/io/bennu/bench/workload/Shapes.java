package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.BYTES;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.WHOLE;
import static java.util.stream.Collectors.joining;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Calls;
import io.bennu.bench.client.Digest;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Loader;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables of unusual shapes. Each is loaded, and read by key. */
final class Shapes {
  /**
   * A table and its rows.
   *
   * @param key gives a row's first column, which is its key
   * @param values gives the other columns
   */
  private record Shape(
      String name,
      List<Column> columns,
      int rowsPerCommit,
      IntFunction<Object> key,
      IntFunction<List<?>> values) {
    Table table() {
      return new Table(Arena.PREFIX + name.replace(' ', '_').toLowerCase(Locale.ROOT), columns);
    }

    Operation load() {
      return rowsPerCommit == 1
          ? Operation.of(name + ", write", Kind.WRITE)
          : Operation.of(name + ", load", Kind.LOAD);
    }

    Operation get() {
      return Operation.read(name + ", get");
    }

    List<Object> row(int number) {
      List<Object> row = new ArrayList<>(columns.size());
      row.add(key.apply(number));
      row.addAll(values.apply(number));
      return row;
    }
  }

  private static final int WIDTH = 200;
  private static final int MEGABYTE = 1 << 20;

  /** Events with a rising key, which is what salt is for. */
  private static final Shape SALTED = new Shape(
      "salted table",
      List.of(
          Column.key("id", "BIGINT"),
          new Column("e", "page", "VARCHAR(32)"),
          new Column("e", "millis", "INTEGER")),
      1_000,
      number -> 7L * number,
      number -> List.of("/page/" + skewed(number, 11), skewed(-number, 14)));

  /** A survey's answers: numbers and short texts in four families. */
  private static final Shape WIDE = new Shape(
      "200 columns",
      Stream.concat(
              Stream.of(Column.key("id", "BIGINT")),
              IntStream.range(1, WIDTH)
                  .mapToObj(i -> new Column(
                      "f" + 4 * i / WIDTH, "answer" + i, i % 4 == 0 ? "VARCHAR(16)" : "INTEGER")))
          .toList(),
      100,
      number -> (long) number,
      number -> IntStream.range(1, WIDTH)
          .mapToObj(i -> answer(i, skewed((long) number * WIDTH + i, 10)))
          .toList());

  private static final String PATHS = RandomText.of(1 << 16, 1);

  /** Addresses that share a long start with others of their site, and come in no order. */
  private static final Shape LONG_KEYS = new Shape(
      "1 kB keys",
      List.of(Column.key("url", "VARCHAR(1100)"), new Column("p", "visits", "INTEGER")),
      1_000,
      number ->
          "https://example.org/" + path(skewed(number, 8), 700) + "?" + path(number, 270) + number,
      number -> List.of(skewed(number, 16)));

  private static final Shape LARGE_VALUES = new Shape(
      "1 MB values",
      List.of(Column.key("id", "BIGINT"), new Column("d", "content", "VARBINARY")),
      1,
      number -> (long) number,
      number -> List.of(noise(number)));

  private static final Operation SALTED_RANGE = Operation.read("salted table, range of 100 rows");
  private static final Operation SALTED_SCAN = Operation.scan("salted table");
  private static final Operation SALTED_FETCH =
      Operation.of("salted table, fetch in key order", Kind.FETCH).inScripts();

  static final List<Suite> SUITES = List.of(
      new Suite(
          SALTED.name(),
          List.of(SALTED.load(), SALTED.get(), SALTED_RANGE, SALTED_SCAN, SALTED_FETCH),
          Shapes::runSalted),
      plain(WIDE, rows -> rows / 200),
      plain(LONG_KEYS, rows -> rows / 50),
      plain(LARGE_VALUES, rows -> rows / 25_000));

  private static final int MIN_ROWS = 8;

  private Shapes() {}

  private static Suite plain(Shape shape, IntUnaryOperator size) {
    return new Suite(shape.name(), List.of(shape.load(), shape.get()), (arena, results) -> {
      arena.create(shape.table());
      loadAndGet(shape, Math.max(MIN_ROWS, size.applyAsInt(arena.job().rows())), arena, results);
      arena.drop(shape.table());
    });
  }

  private static void runSalted(Arena arena, Results results) throws SQLException {
    Table table = SALTED.table();
    int rows = arena.rows(5);
    arena.drop(table);
    arena.execute(arena.dialect().createSalted(table));
    loadAndGet(SALTED, rows, arena, results);
    String all = "SELECT id, page, millis FROM " + table.name();
    Query range = Query.of(all + " WHERE id >= ? ORDER BY id LIMIT 100", WHOLE, TEXT, WHOLE);
    results.measure(SALTED_RANGE, () -> arena.calls().read(range, keys(SALTED, rows, arena)));
    Query pages = Query.of(
        "SELECT page, MAX(millis) FROM " + table.name() + " WHERE millis > 99 GROUP BY page",
        TEXT,
        WHOLE);
    results.measure(SALTED_SCAN, () -> arena.calls().scan(pages));
    Query ordered = Query.of(all + " ORDER BY id", WHOLE, TEXT, WHOLE);
    results.measure(SALTED_FETCH, () -> arena.calls().scan(ordered));
    arena.drop(table);
  }

  private static void loadAndGet(Shape shape, int rows, Arena arena, Results results)
      throws SQLException {
    Table table = shape.table();
    if (results.wants(shape.load())) {
      Measurement load = new Loader(arena, table, shape::row).load(rows, shape.rowsPerCommit());
      results.measure(shape.load(), () -> {
        arena.expect("SELECT COUNT(*) FROM " + table.name(), rows);
        return load;
      });
    } else {
      arena.fill(table, 0, rows, shape::row);
    }
    arena.maintain(table);
    List<Column> values = shape.columns().subList(1, shape.columns().size());
    Query get = new Query(
        "SELECT %s FROM %s WHERE %s = ?"
            .formatted(
                values.stream().map(Column::name).collect(joining(", ")),
                table.name(),
                shape.columns().get(0).name()),
        false,
        values.stream().map(Shapes::read).toList());
    results.measure(shape.get(), () -> arena.calls().read(get, keys(shape, rows, arena)));
  }

  private static Calls.Binder keys(Shape shape, int rows, Arena arena) {
    Draws draws = arena.draws();
    return (statement, n) -> statement.setObject(1, shape.key().apply(draws.below(rows, n, 0)));
  }

  private static Digest.Read read(Column column) {
    if (column.type().equals("VARBINARY")) {
      return BYTES;
    }
    return column.type().startsWith("VARCHAR") ? TEXT : WHOLE;
  }

  /** Has up to so many bits, each length as likely as another. */
  private static int skewed(long counter, int bits) {
    long random = Draws.mix(counter + 1) >>> 1;
    return (int) (random >>> 32) & ((2 << (random % bits)) - 1);
  }

  private static Object answer(int column, int value) {
    return column % 4 == 0 ? "choice " + value : Integer.valueOf(value);
  }

  private static String path(int number, int length) {
    int start = (int) ((Draws.mix(number) >>> 1) % (PATHS.length() - length));
    return PATHS.substring(start, start + length);
  }

  /** As a compressed picture is. */
  private static byte[] noise(int seed) {
    byte[] bytes = new byte[MEGABYTE];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }
}
