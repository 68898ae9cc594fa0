package io.bennu.cli;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file that are not blank. The caller closes the reader. */
final class CsvFile {
  private static final String SEPARATORS = ",;\t|";
  private static final int SAMPLE_CHARS = 1 << 20;

  private final Iterator<CsvRow> rows;

  CsvFile(Reader text, char separator) {
    rows = CsvReader.builder()
        .fieldSeparator(separator)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(new RowHandler(), text)
        .iterator();
  }

  /**
   * The separator under which the first row fits best. It consumes nothing, so a pipe works too.
   *
   * @param fit 0 for a row that cannot be loaded, and more for a better one
   */
  static char findSeparator(BufferedReader text, ToIntFunction<CsvRow> fit) throws IOException {
    char[] buffer = new char[SAMPLE_CHARS];
    text.mark(SAMPLE_CHARS + 1);
    String sample = new String(buffer, 0, IOUtils.read(text, buffer));
    text.reset();

    Map<CsvRow, Character> readings = new LinkedHashMap<>();
    for (int i = 0; i < SEPARATORS.length(); i++) {
      char separator = SEPARATORS.charAt(i);
      firstRow(sample, separator).ifPresent(row -> readings.putIfAbsent(row, separator));
    }
    int best = readings.keySet().stream().mapToInt(fit).max().orElse(0);
    readings.keySet().removeIf(row -> fit.applyAsInt(row) < best);
    if (best > 0 && readings.size() > 1) {
      throw SqlError.BAD_ARGUMENT.with(
          "The first row fits the table with each of the separators %s. Choose one with --separator."
              .formatted(readings.values().stream().map(c -> "'" + c + "'").toList()));
    }
    // If nothing fits, the reading with the most fields gives the most helpful error.
    return readings.entrySet().stream()
        .max(Map.Entry.comparingByKey(Comparator.comparingInt(CsvRow::filled)))
        .map(Map.Entry::getValue)
        .orElse(',');
  }

  Optional<CsvRow> next() {
    try {
      while (rows.hasNext()) {
        CsvRow row = rows.next();
        if (!row.isBlank()) {
          return Optional.of(row);
        }
      }
      return Optional.empty();
    } catch (CsvParseException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw SqlError.BAD_CAST.with(
          cause.getMessage() + ". Write a quote inside a quoted field as two quotes.", e);
    }
  }

  private static Optional<CsvRow> firstRow(String sample, char separator) {
    try {
      return new CsvFile(new StringReader(sample), separator).next();
    } catch (BennuException wrongSeparator) {
      return Optional.empty();
    }
  }

  private static final class RowHandler extends AbstractBaseCsvCallbackHandler<CsvRow> {
    private List<@Nullable String> fields = new ArrayList<>();

    @Override
    protected void handleBegin(long line) {
      fields = new ArrayList<>(fields.size());
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      fields.add(length == 0 && !quoted ? null : new String(buffer, offset, length));
    }

    @Override
    protected CsvRow buildRecord() {
      return new CsvRow(getStartingLineNumber(), fields);
    }
  }
}
