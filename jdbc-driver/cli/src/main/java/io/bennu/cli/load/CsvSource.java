package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import io.bennu.cli.Text;
import io.bennu.cli.files.CsvOutput;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file. */
final class CsvSource implements Source {
  private static final Set<String> TOTALS =
      Set.of("Total", "TOTAL", "Totals", "Total:", "Grand Total", "Sum", "SUM", "Summe", "Gesamt");

  private final Input input;
  private final CsvLayout layout;
  private final LoadOptions options;
  private final Notices notices;

  CsvSource(Input input, CsvLayout layout, LoadOptions options, Notices notices) {
    this.input = input;
    this.layout = layout;
    this.options = options;
    this.notices = notices;
    layout.assumptions().forEach(notices::say);
  }

  static BennuException malformed(Input input, CsvDialect.Malformed cause) {
    String advice =
        ". Write a quote inside a quoted field as two quotes, or give --escape, or --quote none.";
    return SqlError.BAD_CAST.with(cause.getMessage() + advice, cause).at(input.place(cause.line));
  }

  @Override
  public boolean isEmpty() {
    return layout.names().isEmpty();
  }

  @Override
  public List<String> names() {
    return layout.names();
  }

  @Override
  public char separator() {
    return layout.dialect().separator();
  }

  @Override
  public void read(String task, Predicate<Row> reader) throws IOException {
    Pass pass = new Pass(reader);
    try (Reader text = input.open(task, layout.linesAbove())) {
      layout.dialect().read(text, layout.linesAbove(), pass);
    } catch (CsvDialect.Malformed e) {
      throw malformed(input, e);
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  /** One reading of the file. */
  private final class Pass implements Predicate<CsvRecord> {
    private final Predicate<Row> reader;
    private final Deque<CsvRecord> held = new ArrayDeque<>();
    private @Nullable CsvRecord header;

    Pass(Predicate<Row> reader) {
      this.reader = reader;
    }

    @Override
    public boolean test(CsvRecord next) {
      if (header == null && layout.header() != null) {
        header = next;
        return true;
      }
      held.add(next);
      if (held.size() <= options.skipLast) {
        return true;
      }
      CsvRecord record = held.remove();
      for (String text : record.fields()) {
        if (text != null) {
          input.requireDecoded(text, record.line());
        }
      }
      if (record.spaced() >= 0) {
        notices.once(
            "spaces",
            record.line(),
            () -> "%s has spaces around it. Text keeps them, unless you add --trim."
                .formatted(Values.toSql(record.text(record.spaced()))));
      }
      if (record.quoted() > 0 && separator() == '\t' && hasSwallowedRow(record)) {
        notices.once(
            "swallowed",
            record.line(),
            () -> "A value in quotes runs over tabs and line ends. If those are rows, and quotes"
                + " are ordinary characters, add --quote none.");
      }
      if (isTotal(record)) {
        notices.once(
            "total",
            record.line(),
            () -> "This looks like a row of totals. --skip-last N leaves out rows at the end.");
      }
      return reader.test(new Row(record.line(), record.fields(), fault(record)));
    }

    /** Many programs write tabs between values and give quotes no meaning. */
    private static boolean hasSwallowedRow(CsvRecord record) {
      return record.fields().stream()
          .anyMatch(text -> text != null && text.indexOf('\t') >= 0 && text.indexOf('\n') >= 0);
    }

    private static boolean isTotal(CsvRecord record) {
      String first = record.text(0);
      return TOTALS.contains(first);
    }

    private @Nullable String fault(CsvRecord record) {
      int width = layout.names().size();
      int size = record.fields().size();
      int found = size <= width ? size : Math.max(width, record.filled());
      if (record.marked()) {
        return "The line starts with a byte order mark, as if two files were joined here. Load them one by one.";
      } else if (found != width) {
        String advice = found > width
            ? "Put quotes around a value that holds the separator."
            : "Keep the separators of empty values, or name another with --separator. --skip and --skip-last pass over a title or note.";
        return "The row has %s, not %d (%s). %s"
            .formatted(Text.count(found, "field"), width, String.join(", ", names()), advice);
      }
      boolean repeats = header != null
          && record.quoted() == header.quoted()
          && record.fields().equals(header.fields());
      return repeats ? "The header is repeated here. Remove the line." : null;
    }
  }

  @Override
  public void copy(LongPredicate chosen, Writer out) throws IOException {
    String nullText = options.nulls.isEmpty() ? "" : options.nulls.get(0);
    CsvOutput csv =
        new CsvOutput(out, new CsvOutput.Style(separator(), options.quote, nullText, false));
    CsvRecord header = layout.header();
    if (header != null) {
      csv.header(header.texts());
    }
    long[] number = {0};
    read("", row -> {
      if (chosen.test(number[0]++)) {
        csv.row(row.fields().stream().map(this::escaped).toList());
      }
      return true;
    });
  }

  private @Nullable String escaped(@Nullable String text) {
    String escape = Objects.toString(options.escape, "");
    return text == null || escape.isEmpty() ? text : text.replace(escape, escape + escape);
  }
}
