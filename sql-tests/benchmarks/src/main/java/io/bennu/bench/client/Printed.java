package io.bennu.bench.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The CSV that a script printed: one result after another, each under the same header. */
final class Printed implements AutoCloseable {
  private final CSVParser parser;
  private final Iterator<CSVRecord> lines;
  private final String[] header;

  Printed(Path file) {
    try {
      parser = CSVFormat.DEFAULT.parse(Files.newBufferedReader(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    lines = parser.iterator();
    header = lines.next().values();
  }

  /** Null at the end of a result. The next call then starts the next result. */
  String @Nullable [] nextRow() {
    String[] line = lines.hasNext() ? lines.next().values() : header;
    return Arrays.equals(header, line) ? null : line;
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
