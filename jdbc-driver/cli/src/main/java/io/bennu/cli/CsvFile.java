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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file that are not blank. The caller closes the reader. */
final class CsvFile {
  private static final String SEPARATORS = ",;\t|";
  private static final int SAMPLE_CHARS = 1 << 20;

  private final Iterator<CsvRow> rows;
  private final boolean padded;

  private CsvFile(Reader text, char separator, boolean padded) {
    this.padded = padded;
    rows = CsvReader.builder()
        .fieldSeparator(separator)
        .trimWhitespacesAroundQuotes(padded)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(new RowHandler(), text)
        .iterator();
  }

  /**
   * Learns the layout from the first row. It reads the text only once, so a pipe works too.
   *
   * @param separator null for the one under which the first row fits best
   * @param fit 0 for a row that cannot be loaded, and more for a better one
   */
  static CsvFile open(BufferedReader text, @Nullable Character separator, ToIntFunction<CsvRow> fit)
      throws IOException {
    char[] buffer = new char[SAMPLE_CHARS];
    text.mark(SAMPLE_CHARS + 1);
    String sample = new String(buffer, 0, IOUtils.read(text, buffer));
    text.reset();
    char chosen = separator == null ? findSeparator(sample, fit) : separator;
    return new CsvFile(text, chosen, hasSpaceAfterEach(chosen, sample));
  }

  /**
   * Whether the first row has a space after each separator, so spaces around values are dropped.
   */
  boolean isPadded() {
    return padded;
  }

  private static boolean hasSpaceAfterEach(char separator, String sample) {
    String line = sample.lines().filter(text -> !text.isBlank()).findFirst().orElse("");
    String outsideQuotes = line.replaceAll("\"[^\"]*+\"", "x");
    String[] fields = outsideQuotes.split(Pattern.quote(String.valueOf(separator)), 0);
    return fields.length > 1 && Stream.of(fields).skip(1).allMatch(field -> field.startsWith(" "));
  }

  private static char findSeparator(String sample, ToIntFunction<CsvRow> fit) {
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
      return new CsvFile(new StringReader(sample), separator, hasSpaceAfterEach(separator, sample))
          .next();
    } catch (BennuException wrongSeparator) {
      return Optional.empty();
    }
  }

  private final class RowHandler extends AbstractBaseCsvCallbackHandler<CsvRow> {
    private List<@Nullable String> fields = new ArrayList<>();

    @Override
    protected void handleBegin(long line) {
      fields = new ArrayList<>(fields.size());
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      String text = new String(buffer, offset, length);
      String value = padded && !quoted ? text.strip() : text;
      fields.add(value.isEmpty() && !quoted ? null : value);
    }

    @Override
    protected CsvRow buildRecord() {
      return new CsvRow(getStartingLineNumber(), fields);
    }
  }
}
