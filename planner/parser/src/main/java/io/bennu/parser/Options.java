package io.bennu.parser;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options that one statement gives. Each name is one that {@link OptionNames} accepts. */
public record Options(List<Option> given) {
  private static final Pattern DURATION =
      Pattern.compile("(\\d{1,18}) *(MILLI|SECOND|MINUTE|HOUR|DAY|WEEK|YEAR)(?:(?<=I)SECOND)?S?");

  private static final Pattern BARE_VALUE = Pattern.compile("-?\\d{1,18}|TRUE|FALSE");

  /** A table has one retention, so where these name families, all keep what any one asks. */
  private static final Set<String> RETENTION = Set.of("HISTORY", "VERSIONS", "KEEP_DELETED_CELLS");

  /** The family is empty if none was given. */
  public record Option(String family, String name, String value) {}

  Options withImmutableRows() {
    if (!take("IMMUTABLE_ROWS", true, Options::truth)) {
      throw SqlError.INVALID_SQL.with("An IMMUTABLE table cannot have IMMUTABLE_ROWS=false.");
    }
    return new Options(
        Stream.concat(given.stream(), Stream.of(new Option("", "IMMUTABLE_ROWS", "TRUE")))
            .toList());
  }

  /** For a statement that keeps no options: refuses those that would have to change an answer. */
  public void requireTuning(String place) {
    TableOptions asked = applyTo(TableOptions.DEFAULT);
    if (asked.multiTenant() || asked.transactional()) {
      throw SqlError.INVALID_SQL.with("MULTI_TENANT and TRANSACTIONAL cannot be set for " + place
          + ". Set them for the table.");
    }
  }

  /** Refuses an option for a family that the table does not have. */
  public void requireFamilies(Collection<String> families) {
    for (Option option : given) {
      if (!option.family.isEmpty() && !families.contains(option.family)) {
        throw SqlError.INVALID_SQL.with("Option %s names the family %s, but the table has only %s."
            .formatted(option.name, option.family, families));
      }
    }
  }

  /** The settings of a table that had {@code old} ones. */
  public TableOptions applyTo(TableOptions old) {
    Map<String, String> tuning = new TreeMap<>(old.tuning());
    for (Option option : given) {
      if (!OptionNames.OWN.contains(option.name)) {
        tuning.put(SqlNames.name(option.family, option.name), option.value);
      } else if (!option.family.isEmpty() && !RETENTION.contains(option.name)) {
        throw SqlError.INVALID_SQL.with(
            "Option " + option.name + " holds for a whole table. Leave out its family.");
      }
    }
    Retention kept = old.retention();
    return new TableOptions(
        take("SALT_BUCKETS", old.saltBuckets(), Options::count),
        take("DEFAULT_COLUMN_FAMILY", old.defaultFamily(), family -> family),
        take("DURABILITY", old.forceLog(), Options::forcesLog),
        new Retention(
            take("HISTORY", kept.historyMillis(), Options::millis),
            take("VERSIONS", kept.versions(), Options::count),
            take("KEEP_DELETED_CELLS", kept.keepDeleted(), Options::truth)),
        take("MULTI_TENANT", old.multiTenant(), Options::truth),
        take("IMMUTABLE_ROWS", old.immutable(), Options::truth),
        take("TRANSACTIONAL", old.transactional(), Options::truth),
        Map.copyOf(tuning),
        old.familyRetention(),
        old.raw());
  }

  /** As DDL writes them, without those that have their default. */
  public static List<String> toSql(TableOptions options) {
    Map<String, String> defaults = own(TableOptions.DEFAULT);
    Map<String, String> all = own(options);
    all.entrySet().removeAll(defaults.entrySet());
    all.putAll(options.tuning());
    List<String> written = new ArrayList<>();
    all.forEach((name, value) -> written.add(
        name + "=" + (BARE_VALUE.matcher(value).matches() ? value : SqlNames.text(value))));
    return written;
  }

  private static Map<String, String> own(TableOptions options) {
    Retention retention = options.retention();
    return new TreeMap<>(Map.of(
        "SALT_BUCKETS", String.valueOf(options.saltBuckets()),
        "DEFAULT_COLUMN_FAMILY", options.defaultFamily(),
        "DURABILITY", options.forceLog() ? "FSYNC_WAL" : "SYNC_WAL",
        "HISTORY", duration(retention.historyMillis()),
        "VERSIONS", String.valueOf(retention.versions()),
        "KEEP_DELETED_CELLS", truth(retention.keepDeleted()),
        "MULTI_TENANT", truth(options.multiTenant()),
        "IMMUTABLE_ROWS", truth(options.immutable()),
        "TRANSACTIONAL", truth(options.transactional())));
  }

  /** The greatest of the values that hold for the table or for one of its families. */
  private <T extends Comparable<T>> T take(String name, T old, Function<String, T> reader) {
    List<Option> named =
        given.stream().filter(option -> option.name.equals(name)).toList();
    boolean replaced = named.stream().anyMatch(option -> option.family.isEmpty());
    try {
      return Stream.concat(
              named.stream().map(option -> reader.apply(option.value)),
              replaced ? Stream.empty() : Stream.of(old))
          .max(Comparator.naturalOrder())
          .orElseThrow();
    } catch (BennuException e) {
      throw e.at("Option " + name);
    }
  }

  private static int count(String value) {
    try {
      return Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw invalid(value, "a whole number");
    }
  }

  private static boolean truth(String value) {
    return switch (capitals(value)) {
      case "TRUE" -> true;
      case "FALSE" -> false;
      default -> throw invalid(value, "true or false");
    };
  }

  private static String truth(boolean value) {
    return value ? "TRUE" : "FALSE";
  }

  private static boolean forcesLog(String value) {
    return switch (capitals(value)) {
      case "FSYNC_WAL", "USE_DEFAULT" -> true;
      case "SYNC_WAL", "ASYNC_WAL", "SKIP_WAL" -> false;
      default -> throw invalid(value, "'FSYNC_WAL' or 'SYNC_WAL'");
    };
  }

  private static long millis(String value) {
    Matcher parts = DURATION.matcher(capitals(value).strip());
    if (!parts.matches()) {
      throw invalid(value, "a number and a unit, such as '30 minutes', '1 hour' or '7 days'");
    }
    long unit = ChronoUnit.valueOf(parts.group(2) + "S").getDuration().toMillis();
    long count = Long.parseLong(parts.group(1));
    if (count > Long.MAX_VALUE / 2 / unit) {
      throw invalid(value, "a shorter time");
    }
    return count * unit;
  }

  private static String duration(long millis) {
    for (String unit : List.of("year", "day", "hour", "minute", "second")) {
      long size = millis("1 " + unit);
      if (millis > 0 && millis % size == 0) {
        return millis / size + " " + unit + (millis == size ? "" : "s");
      }
    }
    return millis + " milliseconds";
  }

  private static BennuException invalid(String value, String wanted) {
    return SqlError.INVALID_SQL.with("'" + value + "' is not valid. Give " + wanted + ".");
  }

  private static String capitals(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
