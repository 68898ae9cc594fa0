package io.bennu.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of a CSV file.
 *
 * @param line where it starts, from 1
 * @param fields null for an empty field, unless it was quoted
 */
record CsvRow(long line, List<@Nullable String> fields) {
  /** The number of fields, less the blank ones that spreadsheets leave at the end. */
  int filled() {
    int count = fields.size();
    while (count > 0 && text(count - 1).isBlank()) {
      count--;
    }
    return count;
  }

  /** Whether it holds nothing but separators and spaces. A lone {@code ""} is a value. */
  boolean isBlank() {
    return filled() == 0 && !(fields.size() == 1 && "".equals(fields.get(0)));
  }

  String place(String file) {
    return file + ", line " + line;
  }

  String text(int field) {
    String text = fields.get(field);
    return text == null ? "" : text;
  }
}
