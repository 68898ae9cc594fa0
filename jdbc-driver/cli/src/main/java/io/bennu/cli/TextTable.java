package io.bennu.cli;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.Lists;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Prints a result in aligned columns. The first rows set the widths; no value is ever cut. */
final class TextTable {
  private static final int ROWS_MEASURED = 1_000;
  private static final int CHARS_MEASURED = 1 << 20;

  /** One long value must not pad every other row to its length. */
  private static final int WIDEST_PADDING = 120;

  private static final char[] BLANKS = " ".repeat(WIDEST_PADDING).toCharArray();

  private final List<ResultField> fields;
  private final Writer out;
  private final int[] widths;
  private final StringBuilder text = new StringBuilder();

  TextTable(List<ResultField> fields, Writer out) {
    this.fields = fields;
    this.out = out;
    widths = new int[fields.size()];
  }

  void print(ResultSet result) throws IOException, SQLException {
    List<String> header =
        fields.stream().map(field -> Text.visible(field.name())).toList();
    List<List<String>> measured = new ArrayList<>();
    long chars = measure(header);
    long count = 0;
    boolean more = result.next();
    for (; more && count < ROWS_MEASURED && chars < CHARS_MEASURED; more = result.next(), count++) {
      for (List<String> line : lines(result)) {
        measured.add(line);
        chars += measure(line);
      }
    }
    write(header);
    writeRule();
    writeAll(measured);
    for (; more; more = result.next(), count++) {
      writeAll(lines(result));
    }
    out.write("(" + Text.count(count, "row") + ")\n");
  }

  /** A row takes as many lines as its tallest value. */
  private List<List<String>> lines(ResultSet result) throws SQLException {
    String[] values = new String[fields.size()];
    boolean tall = false;
    for (int i = 0; i < values.length; i++) {
      values[i] = requireNonNullElse(result.getString(fields.get(i).index()), "NULL");
      tall |= values[i].indexOf('\n') >= 0;
    }
    List<String> row = Arrays.asList(values);
    if (!tall) {
      return List.of(Lists.map(row, Text::visible));
    }
    List<String[]> cells = Lists.map(row, value -> value.split("\n", -1));
    return IntStream.range(0, cells.stream().mapToInt(cell -> cell.length).max().orElse(1))
        .mapToObj(n -> Lists.map(cells, cell -> n < cell.length ? Text.visible(cell[n]) : ""))
        .toList();
  }

  /** Widens the columns to fit the line, and returns its length. */
  private long measure(List<String> line) {
    long chars = 0;
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, width(line.get(i))));
      chars += line.get(i).length();
    }
    return chars;
  }

  private void writeRule() throws IOException {
    StringJoiner rule = new StringJoiner("-+-", "", "\n");
    for (int width : widths) {
      rule.add("-".repeat(width));
    }
    out.write(rule.toString());
  }

  private void writeAll(List<List<String>> lines) throws IOException {
    for (List<String> line : lines) {
      write(line);
    }
  }

  private void write(List<String> line) throws IOException {
    text.setLength(0);
    for (int i = 0; i < widths.length; i++) {
      String cell = line.get(i);
      int padding = Math.max(0, widths[i] - width(cell));
      int before = fields.get(i).isNumber() ? padding : 0;
      text.append(i == 0 ? "" : " | ")
          .append(BLANKS, 0, before)
          .append(cell)
          .append(BLANKS, 0, padding - before);
    }
    out.write(text.toString().stripTrailing());
    out.write('\n');
  }

  /** In a terminal's cells: an ideograph takes two, and a combining mark none. */
  private static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      width += c < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(c));
    }
    return width;
  }
}
