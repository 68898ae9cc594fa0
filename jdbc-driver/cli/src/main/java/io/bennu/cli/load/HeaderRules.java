package io.bennu.cli.load;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells a header from the titles above it and the data below.
 *
 * @param target null if the table is to be made from the file
 */
record HeaderRules(LoadOptions options, @Nullable Target target) {
  /** A header that names the table's columns outweighs any number of rows of the right width. */
  private static final int NAMED = 1_000;

  private static final Pattern VALUE = Pattern.compile("[-+]?\\d[-\\d.,:/ TZ]*+");

  /** The header's index among the first records of a file, or -1. */
  int find(List<CsvRecord> records) {
    if (records.isEmpty() || Boolean.FALSE.equals(options.header)) {
      return -1;
    } else if (options.header != null) {
      return 0;
    } else if (!options.columns.isEmpty()) {
      List<String> given = options.columns.stream().map(Names::loose).toList();
      List<String> first = records.get(0).texts().stream().map(Names::loose).toList();
      return first.equals(given) || (target != null && namesAll(records.get(0), target)) ? 0 : -1;
    }
    return target == null ? byShape(records) : byNames(records, target);
  }

  /** How well the records fit; 0 if not at all. */
  int score(List<CsvRecord> records, int header) {
    if (records.isEmpty()) {
      return 0;
    } else if (target == null && options.columns.isEmpty()) {
      int width = usualWidth(records);
      return width == 1 ? 0 : count(records, record -> record.fields().size() == width);
    } else if (target != null && header >= 0 && options.columns.isEmpty()) {
      return NAMED * named(records.get(header), target);
    }
    int width = options.columns.isEmpty()
        ? requireNonNull(target).columns().size()
        : options.columns.size();
    return count(records, record -> record.filled() <= width && record.fields().size() >= width);
  }

  private static int count(List<CsvRecord> records, Predicate<CsvRecord> test) {
    return (int) records.stream().filter(test).count();
  }

  /** The commonest number of fields, and the larger of two that are as common. */
  static int usualWidth(List<CsvRecord> records) {
    return records.stream()
        .collect(Collectors.groupingBy(record -> record.fields().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .orElseThrow()
        .getKey();
  }

  /**
   * A value may happen to equal a column's name, so a first row with only a few names is data,
   * provided that a type would refuse it if it were a header.
   */
  private int byNames(List<CsvRecord> records, Target table) {
    int best = 0;
    int most = named(records.get(0), table);
    boolean settled = most > 1 && namesAll(records.get(0), table);
    for (int i = 1; !settled && i < records.size(); i++) {
      int named = named(records.get(i), table);
      if (named > most && named > 1 && 2 * named > records.get(i).values().size()) {
        best = i;
        most = named;
      }
    }
    boolean header = most > 0
        && (2 * most >= records.get(best).values().size()
            || table.columns().stream().allMatch(TableColumn::isText));
    return header ? best : -1;
  }

  private boolean namesAll(CsvRecord record, Target table) {
    return named(record, table) == record.values().size();
  }

  private int named(CsvRecord record, Target table) {
    return (int) record.values().stream()
        .filter(name -> !table.named(name).isEmpty() || Names.isAmong(name, options.ignored))
        .count();
  }

  /** The first record that is as wide as the table, unless it has gaps and a later one has none. */
  private static int byShape(List<CsvRecord> records) {
    int width = usualWidth(records);
    int first = -1;
    for (int i = 0; i < records.size(); i++) {
      CsvRecord record = records.get(i);
      if (record.fields().size() < width) {
        continue;
      }
      boolean data =
          record.values().stream().anyMatch(text -> VALUE.matcher(text).matches());
      int filled = records.stream()
          .skip(i)
          .filter(below -> below.fields().size() == width)
          .mapToInt(CsvRecord::filled)
          .max()
          .orElse(width);
      int unnamedIndex = record.text(0).isBlank() && filled > 2 ? 1 : 0;
      if (record.values().size() + unnamedIndex >= filled) {
        return data ? first : i;
      } else if (first < 0 && !data && 2 * record.values().size() >= filled) {
        first = i;
      }
    }
    return first;
  }
}
