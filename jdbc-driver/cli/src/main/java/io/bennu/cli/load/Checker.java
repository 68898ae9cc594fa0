package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts every row of a file, and keeps the good ones in a spool. */
final class Checker {
  /** Key parts of up to this many characters in all are surely within the limit of a key. */
  private static final int SAFE_KEY_CHARS = 8_000;

  private static final int SAFE_VALUE_CHARS = DataType.MAX_VALUE_BYTES / 8;

  private final Mapping mapping;
  private final TableColumn[] columns;
  private final FieldReader[] readers;
  private final @Nullable Object[] values;
  private final Rejects rejects;
  private long number;
  private boolean doubtful;

  Checker(
      Mapping mapping,
      Conventions conventions,
      LoadOptions options,
      Notices notices,
      Rejects rejects) {
    this.mapping = mapping;
    this.rejects = rejects;
    columns = mapping.columns().toArray(TableColumn[]::new);
    readers = IntStream.range(0, columns.length)
        .mapToObj(i ->
            new FieldReader(columns[i], mapping.fields().get(i), conventions, options, notices))
        .toArray(FieldReader[]::new);
    values = new Object[columns.length];
  }

  /** Returns whether the database may yet refuse a value, for a reason that only it can judge. */
  boolean check(Source source, Spool spool) throws IOException {
    spool.begin(mapping.types());
    source.read("Checking", row -> {
      if (convert(row)) {
        spool.add(values, row.line(), number);
      }
      number++;
      return true;
    });
    spool.end();
    return doubtful || mapping.types().stream().anyMatch(DataType::isArray);
  }

  private boolean convert(Source.Row row) {
    if (row.fault() != null) {
      rejects.add(number, row.line(), SqlError.BAD_ARGUMENT.with(row.fault()));
      return false;
    }
    for (int i = 0; i < readers.length; i++) {
      try {
        values[i] = readers[i].read(row);
      } catch (BennuException e) {
        BennuException failure = e.at("Column " + columns[i].name());
        if (e.error() == SqlError.BAD_ARGUMENT) {
          throw rejects.located(row.line(), failure);
        }
        rejects.add(number, row.line(), failure);
        return false;
      }
    }
    doubtful = doubtful || isNearALimit();
    return true;
  }

  /**
   * A key may be too long or all NULL, a value too long, or an empty one NULL by the URL's mode.
   */
  private boolean isNearALimit() {
    long keyChars = 0;
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      int length = value instanceof String text
          ? text.length()
          : value instanceof byte[] bytes ? bytes.length : value == null ? 0 : 1;
      boolean key = columns[i].keyPart() > 0;
      if (length > SAFE_VALUE_CHARS || (length == 0 && (key || !columns[i].nullable()))) {
        return true;
      }
      keyChars += key ? length : 0;
    }
    return keyChars > SAFE_KEY_CHARS;
  }
}
