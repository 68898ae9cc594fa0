package io.bennu.cli.load;

import io.bennu.api.error.SqlError;
import io.bennu.cli.files.Formulas;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a delimited file's separator and header from its first records. */
final class LayoutFinder {
  private static final String SEPARATORS = ",;\t|";
  private static final int SAMPLE_RECORDS = 100;
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?\\R");

  /** The first records under one separator. */
  private record Reading(CsvDialect dialect, List<CsvRecord> records, int header, int score) {}

  private final LoadOptions options;
  private final @Nullable Target target;
  private final Input input;
  private final String sample;
  private final int linesAbove;
  private final @Nullable Character stated;
  private final HeaderRules rules;

  /** @param target null if the table is to be made from the file */
  LayoutFinder(String text, LoadOptions options, @Nullable Target target, Input input) {
    this.options = options;
    this.target = target;
    this.input = input;
    Matcher hint = EXCEL_HINT.matcher(text);
    boolean hinted = hint.lookingAt();
    sample = hinted ? text.substring(hint.end()) : text;
    linesAbove = options.skip + (hinted ? 1 : 0);
    stated = hinted && options.separator == null
        ? Character.valueOf(hint.group(1).charAt(0))
        : options.separator;
    rules = new HeaderRules(options, target);
  }

  CsvLayout find(boolean tabs) throws IOException {
    if (sample.length() > 1 && sample.substring(0, 2).indexOf(0) >= 0) {
      throw SqlError.BAD_CAST.with(input + " starts with a zero byte or has one after its first"
          + " letter. If it is UTF-16, add --encoding UTF-16LE or UTF-16BE.");
    }
    Reading reading = choose(stated != null ? stated.toString() : tabs ? "\t" : SEPARATORS);
    CsvDialect dialect = reading.dialect();
    if (reading.records().isEmpty()) {
      failIfMalformed(dialect);
      return new CsvLayout(dialect, linesAbove, null, List.of(), List.of());
    }
    List<String> assumptions = new ArrayList<>();
    if (dialect.trims() && !options.trim) {
      assumptions.add("A space follows each separator, so spaces around values are dropped.");
    }
    if (reading.header() < 0) {
      CsvRecord first = reading.records().get(0);
      List<String> names = namesWithoutHeader(first, assumptions);
      return new CsvLayout(dialect, linesAbove, null, names, assumptions);
    }
    CsvRecord header = reading.records().get(reading.header());
    header.texts().forEach(name -> input.requireDecoded(name, header.line()));
    int above = (int) header.line() - 1;
    if (reading.header() > 0) {
      requireOnlyTitles(reading.records().subList(0, reading.header()), header);
      assumptions.add(
          "Line %d is the header, so what is above it is left out.".formatted(above + 1));
    }
    List<String> names = options.columns.isEmpty()
        ? header.texts().stream()
            .map(name -> options.spreadsheet ? Formulas.unguard(name) : name)
            .toList()
        : options.columns;
    return new CsvLayout(dialect, above, header, names, assumptions);
  }

  private void failIfMalformed(CsvDialect dialect) throws IOException {
    try {
      dialect.read(new StringReader(sample), linesAbove, record -> false);
    } catch (CsvDialect.Malformed e) {
      throw CsvSource.malformed(input, e);
    }
  }

  private List<String> namesWithoutHeader(CsvRecord first, List<String> assumptions) {
    if (!options.columns.isEmpty()) {
      return options.columns;
    } else if (target != null) {
      if (options.header == null) {
        assumptions.add("Line %d is not a header, so it is read as data, in the order %s."
            .formatted(first.line(), String.join(", ", target.names())));
      }
      return target.names();
    } else if (options.header != null) {
      return Collections.nCopies(first.fields().size(), "");
    }
    throw SqlError.BAD_ARGUMENT
        .with("This looks like data, and a new table needs names. Give them with --columns, or"
            + " add --header if these are the names, or --skip N if the header comes later.")
        .at(input.place(first.line()));
  }

  private void requireOnlyTitles(List<CsvRecord> above, CsvRecord header) {
    if (above.stream()
        .anyMatch(record -> record.values().size() >= header.values().size())) {
      throw SqlError.BAD_ARGUMENT
          .with(("This is a header, and what is above it may be data. Add --skip %d to leave"
                  + " that out, or --no-header.")
              .formatted(header.line() - 1))
          .at(input.place(header.line()));
    }
  }

  private Reading choose(String separators) throws IOException {
    Map<List<CsvRecord>, Reading> readings = new LinkedHashMap<>();
    for (int i = 0; i < separators.length(); i++) {
      Character separator = separators.charAt(i);
      if (separators.length() == 1
          || !(separator == options.quote || separator.equals(options.escape))) {
        Reading reading = read(separator);
        // Separators that give the same header are no rivals: the others occur only in values.
        boolean named = target != null && reading.header() >= 0;
        List<CsvRecord> records = reading.records();
        readings.putIfAbsent(named ? List.of(records.get(reading.header())) : records, reading);
      }
    }
    // If nothing fits, the reading with the most fields gives the most helpful error.
    Reading best = readings.values().stream()
        .max(Comparator.comparingInt(Reading::score).thenComparingInt(this::tieBreaker))
        .orElseThrow();
    List<String> rivals = readings.values().stream()
        .filter(other -> other.score() == best.score() && tieBreaker(other) == tieBreaker(best))
        .map(other -> "'" + other.dialect().separator() + "'")
        .toList();
    if (best.score() > 0 && rivals.size() > 1) {
      throw SqlError.BAD_ARGUMENT.with(
          "%s can be read with each of the separators %s. Choose one with --separator."
              .formatted(input, String.join(" and ", rivals)));
    }
    return best;
  }

  private int tieBreaker(Reading reading) {
    return reading.records().isEmpty() ? -1 : HeaderRules.usualWidth(reading.records());
  }

  private Reading read(char separator) throws IOException {
    CsvDialect dialect = new CsvDialect(separator, true, false, options);
    List<CsvRecord> records = records(dialect);
    int header = rules.find(records);
    if (!records.isEmpty()) {
      List<CsvRecord> table = records.subList(Math.max(0, header), records.size());
      boolean quotesAll = table.get(0).fields().size() > 1
          && table.stream()
              .allMatch(record -> record.quoted() == record.fields().size());
      boolean trims = options.trim || isPadded(separator, table.get(0));
      dialect = new CsvDialect(separator, trims, quotesAll, options);
    }
    return new Reading(dialect, records, header, rules.score(records, header));
  }

  private List<CsvRecord> records(CsvDialect dialect) throws IOException {
    List<CsvRecord> records = new ArrayList<>();
    try {
      dialect.read(new StringReader(sample), linesAbove, record -> {
        if (record.filled() > 0 || !records.isEmpty()) {
          records.add(record);
        }
        return records.size() < SAMPLE_RECORDS;
      });
      return records;
    } catch (CsvDialect.Malformed wrongSeparatorOrCutShort) {
      return records;
    }
  }

  private boolean isPadded(char separator, CsvRecord first) {
    String line = sample.lines().skip(first.line() - linesAbove - 1).findFirst().orElse("");
    String quote = Pattern.quote(String.valueOf(options.quote));
    String outsideQuotes = line.replaceAll(quote + ".*?" + quote, "x");
    String[] fields = outsideQuotes.split(Pattern.quote(String.valueOf(separator)), 0);
    return fields.length > 1 && Stream.of(fields).skip(1).allMatch(field -> field.startsWith(" "));
  }
}
