package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts every row of a file, and hands the good ones on in blocks. */
final class Checker {
  /** Takes the blocks, in order. */
  interface Sink {
    void take(Block block) throws SQLException;
  }

  private final Mapping mapping;
  private final TableColumn[] columns;
  private final FieldReader[] readers;

  private final Rejects rejects;
  private long number;
  private Block block;
  private @Nullable SQLException failure;

  Checker(
      Mapping mapping,
      Conventions conventions,
      LoadOptions options,
      Notices notices,
      Rejects rejects) {
    this.mapping = mapping;
    this.rejects = rejects;
    block = new Block(mapping.types(), 0);
    columns = mapping.columns().toArray(TableColumn[]::new);
    readers = IntStream.range(0, columns.length)
        .mapToObj(i ->
            new FieldReader(columns[i], mapping.fields().get(i), conventions, options, notices))
        .toArray(FieldReader[]::new);
  }

  /** Reads the whole file, but for the rows that an earlier reading has rejected. */
  void check(Source source, String task, Sink sink) throws IOException, SQLException {
    number = 0;
    failure = null;
    block = new Block(mapping.types(), 16);
    boolean again = rejects.count() > 0;
    source.read(task, row -> {
      boolean wanted = !again || !rejects.contains(number);
      String fault = row.fault();
      if (wanted && fault == null) {
        convert(row);
      } else if (wanted && fault != null) {
        rejects.add(number, row.line(), SqlError.BAD_ARGUMENT.with(fault));
      }
      number++;
      return !block.isFull() || handOn(sink);
    });
    if (failure == null && block.size() > 0) {
      handOn(sink);
    }
    if (failure != null) {
      throw failure;
    }
  }

  private boolean handOn(Sink sink) {
    try {
      sink.take(block);
      block = new Block(mapping.types(), block.size());
    } catch (SQLException e) {
      failure = e;
    }
    return failure == null;
  }

  private void convert(Source.Row row) {
    long rowBytes = 0;

    for (int i = 0; i < readers.length; i++) {
      int bytes;
      try {
        bytes = readers[i].append(row, block.column(i));
      } catch (BennuException e) {
        reject(row, e.at("Column " + columns[i].name()));
        return;
      }

      rowBytes += bytes;
    }
    block.keepRow(row.line(), number, rowBytes);
  }

  private void reject(Source.Row row, BennuException reason) {
    if (reason.error() == SqlError.BAD_ARGUMENT) {
      throw rejects.located(row.line(), reason);
    }
    block.dropRow();
    rejects.add(number, row.line(), reason);
  }
}
