package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.io.IOException;
import java.util.stream.IntStream;

/** Converts every row of a file, and keeps the good ones in a spool. */
final class Checker {
  /** Key parts of up to this many bytes in all are surely within the limit of a key. */
  private static final int SAFE_KEY_BYTES = 16_000;

  private final Mapping mapping;
  private final TableColumn[] columns;
  private final FieldReader[] readers;
  private final Spool spool;
  private final Rejects rejects;
  private long number;
  private boolean doubtful;

  Checker(
      Mapping mapping,
      Conventions conventions,
      LoadOptions options,
      Notices notices,
      Rejects rejects,
      Spool spool) {
    this.mapping = mapping;
    this.rejects = rejects;
    this.spool = spool;
    columns = mapping.columns().toArray(TableColumn[]::new);
    readers = IntStream.range(0, columns.length)
        .mapToObj(i ->
            new FieldReader(columns[i], mapping.fields().get(i), conventions, options, notices))
        .toArray(FieldReader[]::new);
  }

  /** Returns whether the database may yet refuse a value, for a reason that only it can judge. */
  boolean check(Source source) throws IOException {
    spool.begin(mapping.types());
    source.read("Checking", row -> {
      if (row.fault() == null) {
        convert(row);
      } else {
        rejects.add(number, row.line(), SqlError.BAD_ARGUMENT.with(row.fault()));
      }
      number++;
      return true;
    });
    spool.end();
    return doubtful || mapping.types().stream().anyMatch(DataType::isArray);
  }

  private void convert(Source.Row row) {
    long rowBytes = 0;
    long keyBytes = 0;
    for (int i = 0; i < readers.length; i++) {
      int bytes;
      try {
        bytes = readers[i].append(row, spool.column(i));
      } catch (BennuException e) {
        reject(row, e.at("Column " + columns[i].name()));
        return;
      }
      boolean key = columns[i].keyPart() > 0;
      // A key may be all NULL, or an empty value NULL by the URL's mode.
      doubtful |= bytes == 0 && (key || !columns[i].nullable());
      rowBytes += bytes;
      keyBytes += key ? bytes : 0;
    }
    doubtful |= keyBytes > SAFE_KEY_BYTES;
    spool.keepRow(row.line(), number, rowBytes);
  }

  private void reject(Source.Row row, BennuException reason) {
    if (reason.error() == SqlError.BAD_ARGUMENT) {
      throw rejects.located(row.line(), reason);
    }
    spool.dropRow();
    rejects.add(number, row.line(), reason);
  }
}
