package io.bennu.cli.load;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.bennu.api.type.DataType;
import io.bennu.cli.Text;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/**
 * How a delimited file is spelt.
 *
 * @param trims whether spaces outside quotes are dropped
 * @param quotesAll whether every field is in quotes, so that {@code ""} has to stand for NULL
 */
record CsvDialect(char separator, boolean trims, boolean quotesAll, LoadOptions options) {
  /** Room for the largest binary value, in hexadecimal. */
  private static final int MAX_FIELD_CHARS = 2 * DataType.MAX_VALUE_BYTES + 16;

  /**
   * Gives each record that is not blank to the reader, until that returns false.
   *
   * @param linesAbove those of the file that come before the text
   */
  void read(Reader text, long linesAbove, Predicate<CsvRecord> reader) throws IOException {
    Fields fields = new Fields(reader);
    try {
      if (options.escape == null) {
        readPlain(text, linesAbove, fields);
      } else {
        readEscaped(text, linesAbove, fields);
      }
    } catch (CsvParseException | UncheckedIOException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      if (cause instanceof IOException failure && !(cause instanceof CSVException)) {
        throw failure;
      }
      // The parsers' own line numbers leave out the lines above.
      String problem = String.valueOf(cause.getMessage())
          .replaceAll(
              "(?s)^\\(.*?\\) |(?: in record| at line|\\s*\\(?record starting|\\. The max).*", "");
      throw new Malformed(linesAbove + fields.linesRead + 1, problem, e);
    }
  }

  /** The text cannot be split into records from this line on. */
  static final class Malformed extends IOException {
    final long line;

    Malformed(long line, String problem, Exception cause) {
      super(problem, cause);
      this.line = line;
    }
  }

  private void readPlain(Reader text, long linesAbove, Fields fields) {
    var handler = new AbstractBaseCsvCallbackHandler<Boolean>() {
      @Override
      protected void handleBegin(long line) {
        fields.linesRead = line - 1;
      }

      @Override
      protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
        fields.add(new String(buffer, offset, length), quoted);
      }

      @Override
      protected Boolean buildRecord() {
        return true;
      }
    };
    Iterator<Boolean> records = CsvReader.builder()
        .fieldSeparator(separator)
        .quoteCharacter(options.quote)
        .trimWhitespacesAroundQuotes(trims)
        .allowUnclosedQuote(false)
        .skipEmptyLines(false)
        .maxBufferSize(MAX_FIELD_CHARS)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(handler, text)
        .iterator();
    boolean more = true;
    while (more && records.hasNext()) {
      more = records.next() && fields.end(linesAbove + fields.linesRead + 1);
    }
  }

  /** FastCSV, which is the quicker, knows no escape character. */
  private void readEscaped(Reader text, long linesAbove, Fields fields) throws IOException {
    CSVParser parser = CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setQuote(options.quote)
        .setEscape(options.escape)
        .setIgnoreSurroundingSpaces(trims)
        .setQuoteMode(QuoteMode.ALL_NON_NULL)
        .get()
        .parse(text);
    for (CSVRecord record : parser) {
      for (String field : record) {
        // This parser tells of quotes only if nothing is in them, and has trimmed by itself.
        fields.add(requireNonNullElse(field, ""), field != null && (field.isEmpty() || trims));
      }
      if (!fields.end(linesAbove + fields.linesRead + 1)) {
        return;
      }
      fields.linesRead = parser.getCurrentLineNumber();
    }
  }

  /** Gathers the fields of one record after another. */
  private final class Fields {
    private final Predicate<CsvRecord> reader;
    private List<@Nullable String> texts = new ArrayList<>();
    private int quoted;
    private int spaced = -1;
    private boolean blank = true;
    private boolean marked;
    long linesRead;

    Fields(Predicate<CsvRecord> reader) {
      this.reader = reader;
    }

    void add(String field, boolean inQuotes) {
      String text = field;
      if (texts.isEmpty()) {
        marked = !inQuotes && Text.startsWithMark(text);
      }
      if (inQuotes) {
        quoted++;
      } else if (hasOuterSpace(text)) {
        if (trims) {
          text = text.strip();
        } else {
          spaced = texts.size();
        }
      }
      boolean literal = inQuotes && !quotesAll;
      blank = blank && !literal && text.isBlank();
      texts.add(!literal && (text.isEmpty() || options.nulls.contains(text)) ? null : text);
    }

    private static boolean hasOuterSpace(String text) {
      return !text.isEmpty() && (text.charAt(0) == ' ' || text.charAt(text.length() - 1) == ' ');
    }

    boolean end(long line) {
      boolean more = blank || reader.test(new CsvRecord(line, texts, quoted, spaced, marked));
      texts = new ArrayList<>(texts.size());
      quoted = 0;
      spaced = -1;
      blank = true;
      return more;
    }
  }
}
