package io.bennu.conformance.sqllogictest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One statement or query of a sqllogictest file.
 *
 * @param header such as {@code query II rowsort}, split into its words
 * @param conditions its {@code skipif} lines
 * @param expected one value a line, or one line with their number and hash
 */
record LogicRecord(
    int line, List<String> conditions, List<String> header, String sql, List<String> expected) {
  /** Leaves out only the records that are marked {@code onlyif} another database. */
  static List<LogicRecord> parse(List<String> lines) {
    List<LogicRecord> records = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= lines.size(); end++) {
      if (end == lines.size() || lines.get(end).isEmpty()) {
        paragraph(start + 1, lines.subList(start, end)).ifPresent(records::add);
        start = end + 1;
      }
    }
    return records;
  }

  private static Optional<LogicRecord> paragraph(int line, List<String> lines) {
    int header = 0;
    while (header < lines.size() && !lines.get(header).matches("(query|statement) .*")) {
      if (lines.get(header++).startsWith("onlyif ")) {
        return Optional.empty();
      }
    }
    if (header == lines.size()) {
      return Optional.empty();
    }
    int rule = lines.contains("----") ? lines.indexOf("----") : lines.size();
    return Optional.of(new LogicRecord(
        line,
        lines.subList(0, header),
        List.of(lines.get(header).split(" ", -1)),
        String.join("\n", lines.subList(header + 1, rule)),
        lines.subList(Math.min(rule + 1, lines.size()), lines.size())));
  }

  boolean isQuery() {
    return header.get(0).equals("query");
  }

  boolean mustFail() {
    return header.get(1).equals("error");
  }

  /** The result in the form of {@link #expected}. */
  List<String> render(ResultSet result) throws SQLException {
    String types = header.get(1);
    int width = result.getMetaData().getColumnCount();
    if (width != types.length()) {
      return List.of(width + " columns");
    }
    List<String[]> rows = new ArrayList<>();
    while (result.next()) {
      String[] row = new String[width];
      for (int i = 0; i < width; i++) {
        row[i] = text(result.getObject(i + 1), types.charAt(i));
      }
      rows.add(row);
    }
    if (header.contains("rowsort")) {
      rows.sort(Arrays::compare);
    }
    Stream<String> all = rows.stream().flatMap(Arrays::stream);
    List<String> values = (header.contains("valuesort") ? all.sorted() : all).toList();
    return expected.size() == 1 && expected.get(0).contains(" values hashing to ")
        ? List.of(values.size() + " values hashing to " + hash(values))
        : values;
  }

  private static String text(Object value, char type) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof Boolean truth) {
      return text(truth ? 1 : 0, type);
    } else if (value instanceof Number number && type == 'I') {
      return new BigDecimal(number.toString()).toBigInteger().toString();
    } else if (value instanceof Number number && type == 'R') {
      return String.format(Locale.ROOT, "%.3f", new BigDecimal(number.toString()));
    } else if (type != 'T' && value.toString().matches("[a-z]*")) {
      return text(0, type); // The format reads a word as a number the way C's atoi does.
    }
    return value.equals("") ? "(empty)" : value.toString();
  }

  private static String hash(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
