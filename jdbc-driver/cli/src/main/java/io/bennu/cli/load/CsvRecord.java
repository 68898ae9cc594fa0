package io.bennu.cli.load;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A record of a delimited file, which may be a title, a header or a row.
 *
 * @param line where it starts, from 1
 * @param fields null for an empty field that is not quoted
 * @param quoted the number of fields in quotes
 * @param spaced the last field with spaces around it and no quotes, or -1
 * @param marked whether it starts with a byte order mark, outside quotes
 */
record CsvRecord(long line, List<@Nullable String> fields, int quoted, int spaced, boolean marked) {
  /** The number of fields, less the blank ones that spreadsheets leave at the end. */
  int filled() {
    int count = fields.size();
    while (count > 0 && text(count - 1).isBlank()) {
      count--;
    }
    return count;
  }

  /** The text of the {@link #filled} fields. */
  List<String> texts() {
    return IntStream.range(0, filled()).mapToObj(this::text).toList();
  }

  List<String> values() {
    return texts().stream().filter(text -> !text.isBlank()).toList();
  }

  String text(int field) {
    String text = fields.get(field);
    return text == null ? "" : text;
  }
}
