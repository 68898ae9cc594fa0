package io.bennu.parser;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options that one statement gives. Each name is one that {@link OptionNames} accepts. */
public record Options(List<Option> given) {

  private static final Pattern BARE_VALUE = Pattern.compile("-?\\d{1,18}|TRUE|FALSE");

  /** The options that a family can have of its own. */
  private static final Set<String> RETENTION =
      Set.of("HISTORY", "VERSIONS", "KEEP_DELETED_CELLS", "TTL");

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
    if (asked.multiTenant()
        || asked.transactional()
        || asked.retention().hasTtl()
        || asked.familyRetention().values().stream().anyMatch(Retention::hasTtl)) {
      throw SqlError.INVALID_SQL.with("MULTI_TENANT, TRANSACTIONAL and TTL cannot be set for "
          + place + ". Set them for the table.");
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
    Map<String, Retention> families = new TreeMap<>();
    Stream.concat(old.familyRetention().keySet().stream(), given.stream().map(Option::family))
        .filter(family -> !family.isEmpty())
        .forEach(family -> families.put(family, retention(family, old.retention(family))));
    return new TableOptions(
        take("SALT_BUCKETS", old.saltBuckets(), Options::count),
        take("DEFAULT_COLUMN_FAMILY", old.defaultFamily(), family -> family),
        take("DURABILITY", old.forceLog(), Options::forcesLog),
        retention("", old.retention()),
        take("MULTI_TENANT", old.multiTenant(), Options::truth),
        take("IMMUTABLE_ROWS", old.immutable(), Options::truth),
        take("TRANSACTIONAL", old.transactional(), Options::truth),
        Map.copyOf(tuning),
        families,
        old.raw());
  }

  /** What is set for the table is set for every family too, but for TTL: a table's is for rows. */
  private Retention retention(String family, Retention old) {
    return new Retention(
        take(
            family,
            "HISTORY",
            take("HISTORY", old.historyMillis(), Durations::history),
            Durations::history),
        take(family, "VERSIONS", take("VERSIONS", old.versions(), Options::count), Options::count),
        take(
            family,
            "KEEP_DELETED_CELLS",
            take("KEEP_DELETED_CELLS", old.keepDeleted(), Options::truth),
            Options::truth),
        take(family, "TTL", old.ttlMillis(), Durations::ttl));
  }

  /** As DDL writes them, without those that have their default. */
  public static List<String> toSql(TableOptions options) {
    Map<String, String> defaults = own(TableOptions.DEFAULT);
    Map<String, String> all = own(options);
    all.entrySet().removeAll(defaults.entrySet());
    options.familyRetention().forEach((family, retention) -> {
      Map<String, String> differing = own(retention);
      differing
          .entrySet()
          .removeAll(own(options.retention().withTtl(Retention.FOREVER)).entrySet());
      differing.forEach((name, value) -> all.put(SqlNames.name(family, name), value));
    });
    all.putAll(options.tuning());
    List<String> written = new ArrayList<>();
    all.forEach((name, value) -> written.add(
        name + "=" + (BARE_VALUE.matcher(value).matches() ? value : SqlNames.text(value))));
    return written;
  }

  private static Map<String, String> own(TableOptions options) {
    Map<String, String> all = own(options.retention());
    all.putAll(Map.of(
        "SALT_BUCKETS", String.valueOf(options.saltBuckets()),
        "DEFAULT_COLUMN_FAMILY", options.defaultFamily(),
        "DURABILITY", options.forceLog() ? "FSYNC_WAL" : "SYNC_WAL",
        "MULTI_TENANT", truth(options.multiTenant()),
        "IMMUTABLE_ROWS", truth(options.immutable()),
        "TRANSACTIONAL", truth(options.transactional())));
    return all;
  }

  private static Map<String, String> own(Retention retention) {
    return new TreeMap<>(Map.of(
        "HISTORY", Durations.text(retention.historyMillis()),
        "VERSIONS", String.valueOf(retention.versions()),
        "KEEP_DELETED_CELLS", truth(retention.keepDeleted()),
        "TTL", Durations.ttlText(retention.ttlMillis())));
  }

  private <T> T take(String name, T old, Function<String, T> reader) {
    return take("", name, old, reader);
  }

  private <T> T take(String family, String name, T old, Function<String, T> reader) {
    try {
      return given.stream()
          .filter(option -> option.family.equals(family) && option.name.equals(name))
          .findFirst()
          .map(option -> reader.apply(option.value))
          .orElse(old);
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

  static BennuException invalid(String value, String wanted) {
    return SqlError.INVALID_SQL.with("'" + value + "' is not valid. Give " + wanted + ".");
  }

  private static String capitals(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
