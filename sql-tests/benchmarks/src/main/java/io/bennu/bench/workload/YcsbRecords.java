package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * YCSB's table: a hashed key and ten fields of 100 characters. Each value can be checked by itself,
 * whoever wrote it and when, because its tag ties it to its key and field.
 */
final class YcsbRecords {
  static final int FIELDS = 10;
  static final Table TABLE = new Table(
      Arena.PREFIX + "ycsb",
      Stream.concat(
              Stream.of(Column.key("ycsb_key", "VARCHAR(32)")),
              IntStream.range(0, FIELDS).mapToObj(i -> new Column("f", field(i), "VARCHAR(100)")))
          .toList());

  private static final String KEY_PREFIX = "user";
  private static final int LENGTH = 100;
  private static final int TAG_LENGTH = 5;
  private static final int STARTS = 1 << (4 * TAG_LENGTH);

  private final Draws draws;

  /** The keys' numbers in order. All are even, and all have 19 digits. */
  private final long[] numbers;

  /** A value is a tag, and the piece of this text that the tag names. */
  private final String text;

  YcsbRecords(int count, Draws draws) {
    this.draws = draws;
    numbers = LongStream.range(0, count).map(i -> number(i) & ~1).sorted().toArray();
    text = RandomText.of(STARTS + LENGTH, draws.seed());
  }

  static String field(int number) {
    return "field" + number;
  }

  int count() {
    return numbers.length;
  }

  /** Records are numbered in key order. */
  String key(int record) {
    return KEY_PREFIX + numbers[record];
  }

  /** For an insert. Its number is odd, so no loaded record has it. */
  String newKey(long serial) {
    return KEY_PREFIX + (number(serial + numbers.length) | 1);
  }

  /** Whether a key that a scan returned is a loaded record's. */
  static boolean isLoaded(String key) {
    return key.charAt(key.length() - 1) % 2 == 0;
  }

  boolean isKeyOf(int record, String key) {
    return Long.parseLong(key, KEY_PREFIX.length(), key.length(), 10) == numbers[record];
  }

  List<Object> row(String key) {
    List<Object> row = new ArrayList<>(FIELDS + 1);
    row.add(key);
    for (int field = 0; field < FIELDS; field++) {
      row.add(value(key, field, 0));
    }
    return row;
  }

  String value(String key, int field, long version) {
    int start = draws.below(STARTS, key.hashCode() + (version << 32), field);
    String tag = Integer.toHexString(STARTS + (start ^ mask(key, field))).substring(1);
    return tag + text.substring(start, start + LENGTH - TAG_LENGTH);
  }

  /**
   * Reads every field of the current row. Comparing all their characters would take as long as the
   * quickest get, so one field is compared in full, and the others by their last four.
   */
  void check(String key, ResultSet row, int fullField) throws SQLException {
    for (int field = 0; field < FIELDS; field++) {
      String value = row.getString(field + 2);
      int start = HexFormat.fromHexDigits(value, 0, TAG_LENGTH) ^ mask(key, field);
      int from = field == fullField ? TAG_LENGTH : LENGTH - 4;
      WrongAnswer.unless(
          value.length() == LENGTH
              && value.regionMatches(from, text, start + from - TAG_LENGTH, LENGTH - from),
          "a field holds a value that was never written to it");
    }
  }

  private static int mask(String key, int field) {
    return (int) Draws.mix((long) key.hashCode() * FIELDS + field) & (STARTS - 1);
  }

  private long number(long serial) {
    return Draws.mix(draws.seed() + serial) >>> 2 | 1L << 62;
  }
}
