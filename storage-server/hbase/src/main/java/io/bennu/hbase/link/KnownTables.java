package io.bennu.hbase.link;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.key.Key;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/** Remembers tables' names in HBase, and for a while their regions. Any thread may call it. */
final class KnownTables {
  private final Function<String, TableName> naming;

  /** {@link TableName#valueOf} searches all the names that the process has ever used. */
  private final Cache<String, TableName> names =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

  private final Cache<String, List<Key>> starts = Caffeine.newBuilder()
      .expireAfterWrite(Duration.ofSeconds(10))
      .executor(Runnable::run)
      .build();

  KnownTables(Function<String, TableName> naming) {
    this.naming = naming;
  }

  TableName name(String table) {
    return names.get(table, naming);
  }

  /** Ascending, from {@link Key#MIN}. The look-up gives HBase's start keys. */
  List<Key> starts(String table, Supplier<byte[][]> lookUp) {
    List<Key> known = starts.getIfPresent(table);
    if (known == null) {
      // In the middle of a split, the first region may be missing.
      known = Stream.concat(Stream.of(Key.MIN), Arrays.stream(lookUp.get()).map(Envelope::start))
          .distinct()
          .sorted()
          .toList();
      starts.put(table, known);
    }
    return known;
  }

  void forgetStarts(String table) {
    starts.invalidate(table);
  }
}
