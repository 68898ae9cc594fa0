package io.bennu.parser;

import io.bennu.api.error.SqlError;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The options that DDL may name. */
final class OptionNames {
  /** Those that Bennu acts on. */
  static final List<String> OWN = words("""
      SALT_BUCKETS DEFAULT_COLUMN_FAMILY HISTORY VERSIONS KEEP_DELETED_CELLS TTL DURABILITY
      MULTI_TENANT IMMUTABLE_ROWS TRANSACTIONAL""");

  /** Those that tune Phoenix or HBase, and change no answer. */
  private static final List<String> TUNING = words("""
      UPDATE_CACHE_FREQUENCY COLUMN_ENCODED_BYTES IMMUTABLE_STORAGE_SCHEME ENCODING_SCHEME
      GUIDE_POSTS_WIDTH USE_STATS_FOR_PARALLELIZATION DISABLE_WAL STORE_NULLS TRANSACTION_PROVIDER
      CHANGE_DETECTION_ENABLED SCHEMA_VERSION IS_STRICT_TTL CONSISTENCY REOPEN_REGIONS
      COMPRESSION COMPRESSION_COMPACT COMPRESSION_COMPACT_MAJOR COMPRESSION_COMPACT_MINOR
      COMPRESS_TAGS DATA_BLOCK_ENCODING INDEX_BLOCK_ENCODING ENCODE_ON_DISK BLOOMFILTER BLOCKSIZE
      BLOCKCACHE IN_MEMORY IN_MEMORY_COMPACTION PREFETCH_BLOCKS_ON_OPEN CACHE_DATA_ON_WRITE
      CACHE_INDEX_ON_WRITE CACHE_BLOOMS_ON_WRITE CACHE_DATA_IN_L1 EVICT_BLOCKS_ON_CLOSE
      MIN_VERSIONS NEW_VERSION_BEHAVIOR REPLICATION_SCOPE DFS_REPLICATION STORAGE_POLICY IS_MOB
      MOB_THRESHOLD MOB_COMPACT_PARTITION_POLICY MAX_FILESIZE MEMSTORE_FLUSHSIZE FLUSH_POLICY
      SPLIT_POLICY SPLIT_ENABLED MERGE_ENABLED COMPACTION_ENABLED NORMALIZATION_ENABLED
      NORMALIZER_TARGET_REGION_COUNT NORMALIZER_TARGET_REGION_SIZE NORMALIZER_TARGET_REGION_SIZE_MB
      REGION_REPLICATION REGION_MEMSTORE_REPLICATION PRIORITY""");

  /** The starts of the cluster's settings, which a quoted name sets for one table. */
  private static final List<String> TUNING_PREFIXES = List.of("HBASE.", "PHOENIX.STATS.");

  /** Features that Bennu lacks, each with the values that turn it off. */
  private static final Map<String, Set<String>> LACKING = Map.of(
      "PHOENIX_TTL", Set.of("FOREVER", "NONE", "0"),
      "APPEND_ONLY_SCHEMA", Set.of("FALSE"),
      "READONLY", Set.of("FALSE"),
      "AUTO_PARTITION_SEQ", Set.of(),
      "PHYSICAL_TABLE_NAME", Set.of(),
      "STREAMING_TOPIC_NAME", Set.of(),
      "ENCRYPTION", Set.of(),
      "ENCRYPTION_KEY", Set.of());

  private OptionNames() {}

  static void requireAccepted(String name, String value) {
    Set<String> off = LACKING.get(name);
    if (off != null && !off.contains(value.toUpperCase(Locale.ROOT))) {
      throw SqlError.UNSUPPORTED.with("Option " + name + " is not supported. Leave it out.");
    }
    if (off == null
        && !OWN.contains(name)
        && !TUNING.contains(name)
        && TUNING_PREFIXES.stream().noneMatch(name::startsWith)) {
      throw SqlError.INVALID_SQL.with("Option " + name + " does not exist. " + advice(name));
    }
  }

  private static String advice(String name) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return Stream.of(OWN, TUNING, LACKING.keySet())
        .flatMap(names -> names.stream().sorted())
        .min(Comparator.comparing(known -> distance.apply(known, name)))
        .filter(nearest -> distance.apply(nearest, name) <= Math.max(1, nearest.length() / 3))
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse("The options that Bennu acts on are " + String.join(", ", OWN) + ".");
  }

  private static List<String> words(String list) {
    return List.of(list.split("\\s+"));
  }
}
