package io.bennu.cli.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.bennu.cli.Text;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes delimited text, with quotes wherever {@code load} would otherwise read something else. */
public final class CsvOutput {
  /** How the text is spelt. {@code nullText} stands for NULL, so a value like it is quoted. */
  public record Style(char separator, char quote, String nullText, boolean spreadsheet) {}

  private final Style style;
  private final CsvWriter csv;
  private List<String> header = List.of();
  private @Nullable String field;

  /** It does not buffer, and the caller closes the writer. */
  public CsvOutput(Writer out, Style style) {
    this.style = style;
    csv = CsvWriter.builder()
        .fieldSeparator(style.separator())
        .quoteCharacter(style.quote())
        .lineDelimiter(style.spreadsheet() ? LineDelimiter.CRLF : LineDelimiter.LF)
        .quoteStrategy(new Quoting())
        .bufferSize(0)
        .build(out);
  }

  public void header(List<String> names) {
    row(names);
    header = names;
  }

  public void row(List<? extends @Nullable String> values) {
    CsvWriter.CsvWriterRecord record = csv.writeRecord();
    for (String value : values) {
      field = value;
      record.writeField(value == null ? style.nullText() : value);
    }
    record.endRecord();
  }

  private final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int index) {
      return field != null;
    }

    @Override
    public boolean quoteValue(int line, int index, String value) {
      return field != null
          && (Character.isWhitespace(value.charAt(0))
              || Character.isWhitespace(value.charAt(value.length() - 1))
              || Text.startsWithMark(value)
              || value.equals(style.nullText())
              || (index == 0 && !header.isEmpty() && value.equals(header.get(0)))
              || (style.spreadsheet() && hasOtherSeparator(value)));
    }

    /** A spreadsheet splits at its locale's separator, which may not be the file's. */
    private static boolean hasOtherSeparator(String value) {
      return value.chars().anyMatch(c -> c == ';' || c == ',' || c == '\t');
    }
  }
}
