package io.bennu.parser;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of CREATE TABLE. */
final class OptionGrammar {
  /** Options that tune HBase or Phoenix and change no answer. They may also name a family. */
  private static final Set<String> TUNING = Set.of(
      "UPDATE_CACHE_FREQUENCY",
      "COMPRESSION",
      "COMPRESSION_COMPACT",
      "COMPRESS_TAGS",
      "DATA_BLOCK_ENCODING",
      "BLOOMFILTER",
      "BLOCKSIZE",
      "BLOCKCACHE",
      "IN_MEMORY",
      "IN_MEMORY_COMPACTION",
      "PREFETCH_BLOCKS_ON_OPEN",
      "CACHE_DATA_ON_WRITE",
      "MAX_FILESIZE",
      "MEMSTORE_FLUSHSIZE",
      "SPLIT_POLICY",
      "COMPACTION_ENABLED",
      "NORMALIZATION_ENABLED",
      "COLUMN_ENCODED_BYTES",
      "IMMUTABLE_ROWS",
      "IMMUTABLE_STORAGE_SCHEME",
      "GUIDE_POSTS_WIDTH",
      "USE_STATS_FOR_PARALLELIZATION",
      "DISABLE_WAL",
      "STORE_NULLS");

  /** Features that Bennu lacks, each with the value that turns it off. */
  private static final Map<String, String> OFF = Map.of(
      "TTL", "FOREVER",
      "MULTI_TENANT", "FALSE",
      "TRANSACTIONAL", "FALSE",
      "APPEND_ONLY_SCHEMA", "FALSE",
      "REPLICATION_SCOPE", "0",
      "MIN_VERSIONS", "0");

  private static final Pattern DURATION =
      Pattern.compile("(\\d{1,9}) *(MILLI|SECOND|MINUTE|HOUR|DAY|WEEK|YEAR)(?:(?<=I)SECOND)?S?");

  private final Grammar grammar;
  private final Map<String, String> given = new LinkedHashMap<>();

  OptionGrammar(Grammar grammar) {
    this.grammar = grammar;
  }

  TableOptions parse() {
    while (!grammar.atEnd() && !grammar.at("SPLIT", "ON")) {
      if (!given.isEmpty()) {
        grammar.accept(",");
      }
      option();
    }
    TableOptions defaults = TableOptions.DEFAULT;
    Retention retention = new Retention(
        take("HISTORY", defaults.retention().historyMillis(), OptionGrammar::millis),
        take("VERSIONS", defaults.retention().versions(), OptionGrammar::count),
        take("KEEP_DELETED_CELLS", defaults.retention().keepDeleted(), OptionGrammar::truth));
    TableOptions options = new TableOptions(
        take("SALT_BUCKETS", defaults.saltBuckets(), OptionGrammar::count),
        take("DEFAULT_COLUMN_FAMILY", defaults.defaultFamily(), family -> family),
        take("DURABILITY", defaults.forceLog(), OptionGrammar::forcesLog),
        retention);
    given.forEach(OptionGrammar::requireHarmless);
    return options;
  }

  private void option() {
    List<String> parts = grammar.qualifiedName(2).names;
    String name = capitals(String.join(".", parts));
    grammar.expect("=");
    if (given.put(name, grammar.optionValue()) != null) {
      throw SqlError.INVALID_SQL.with("Option " + name + " is given twice.");
    }
  }

  private <T> T take(String name, T absent, Function<String, T> reader) {
    String value = given.remove(name);
    try {
      return value == null ? absent : reader.apply(value);
    } catch (BennuException e) {
      throw e.at("Option " + name);
    }
  }

  private static void requireHarmless(String name, String value) {
    String option = name.substring(name.lastIndexOf('.') + 1);
    if (!TUNING.contains(option) && !capitals(value).equals(OFF.get(option))) {
      throw SqlError.UNSUPPORTED.with("Option " + name + " is not supported. The options of a table"
          + " are SALT_BUCKETS, DEFAULT_COLUMN_FAMILY, HISTORY, VERSIONS, KEEP_DELETED_CELLS and"
          + " DURABILITY.");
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

  private static BennuException invalid(String value, String wanted) {
    return SqlError.INVALID_SQL.with("'" + value + "' is not valid. Give " + wanted + ".");
  }

  private static String capitals(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
