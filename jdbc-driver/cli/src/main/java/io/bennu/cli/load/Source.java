package io.bennu.cli.load;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of a file, as text. Every reading gives the same rows in the same order. */
interface Source {
  /** What the file itself says that a field holds. */
  enum Kind {
    UNTYPED,
    STRING,
    NESTED
  }

  /**
   * A row of the file.
   *
   * @param line where it starts, from 1
   * @param fields one for each name, with null for NULL; there may be blank ones after those
   * @param fault why the row cannot be loaded, whatever its values are
   */
  record Row(
      long line, List<@Nullable String> fields, @Nullable String fault) {}

  /** Whether the file has neither names nor rows. */
  boolean isEmpty();

  /** The name of each field. */
  List<String> names();

  default Kind kind(int field) {
    return Kind.UNTYPED;
  }

  /** Whether the format itself says how the field's numbers are written. */
  default boolean hasStandardNumbers(int field) {
    return false;
  }

  /** What lies between two values. */
  default char separator() {
    return ',';
  }

  /**
   * Gives each row to the reader, until that returns false.
   *
   * @param task the label of a progress bar; empty for none
   */
  void read(String task, Predicate<Row> reader) throws IOException;

  /** Writes the rows with these numbers, from 0, so that the same command can load them. */
  void copy(LongPredicate chosen, Writer out) throws IOException;
}
